// The main part of the page: the diagrams of one account and region, or the reason why there are none.

import { link } from "./address.js";
import { answer } from "./answer.js";
import { diagram, groupCard, webACLCard } from "./diagram.js";
import { byID, el, fill, ifChanged } from "./dom.js";
import { more, name } from "./text.js";
import { lightWay } from "./way.js";
import { wire } from "./wires.js";

const none = { items: [], more: 0 };

let unwire = [];

export const showPicture = ifChanged((picture) => {
  for (const stop of unwire) stop();
  const { account, region, balancers = [], find, alone } = picture;
  const diagrams = balancers.map((b) => diagram(b, () => link({ account, region, balancer: b.arn }, "Show all")));
  const spare = unattached(picture);
  if (picture.answer?.explanation) for (const drawn of diagrams) lightWay(drawn, picture.answer.explanation);

  fill(byID("answer"), picture.answer && answer(picture.answer, balancers));
  fill(byID("picture"),
    alone && el("p.back", link({ account, region }, "Show all load balancers")),
    diagrams.length === 0 && !(find && spare) && nothing(picture),
    diagrams);
  fill(byID("unattached"), spare);
  fill(byID("elsewhere"), elsewhere(picture));
  for (const text of find ? byID("main").querySelectorAll(".name, .card code") : []) {
    text.classList.toggle("found", text.textContent.toLowerCase().includes(find));
  }
  unwire = diagrams.map(wire);
});

function nothing({ refusal, account, region, find, alone }) {
  const empty = (title, ...body) => el("div.empty", el("h2", title), body);
  const here = region && `account ${account} in ${region}`;
  if (refusal) return empty("This view cannot be shown", el("p", refusal), el("p", link({}, "Start again")));
  if (alone) return empty("That load balancer does not exist");
  if (find) {
    return empty("Nothing matches here", el("p", `No name, listener rule or target ID${here && ` of ${here}`} contains “${find}”.`));
  }

  const flags = [`--endpoint ${location.origin}`, account && `--account ${account}`, region && `--region ${region}`].filter(Boolean);
  return empty("No load balancers yet",
    el("p", here && `There are none for ${here}. `, "Point a client at this server, and what it creates appears here."),
    el("pre", `fakelb exec ${flags.join(" ")} -- terraform apply`));
}

function unattached({ unattached_web_acls: acls = none, unattached_groups: groups = none }) {
  return acls.items.length + groups.items.length > 0 && el("section.extra",
    el("h2", "Not attached to a load balancer"),
    el("div.cards", acls.items.map((acl) => webACLCard(acl)), groups.items.map((g) => groupCard(g, "Target group"))),
    more(acls.more, "web ACL"), more(groups.more, "target group"));
}

function elsewhere({ elsewhere: found = none, find }) {
  return found.items.length > 0 && el("section.extra",
    el("h2", "In other accounts and regions"),
    el("ul.card.rows", found.items.map(({ kind, name: text, account, region }) =>
      el("li", el("span", `${kind} `, link({ account, region, find }, name(text))), el("span.quiet", `${account} · ${region}`)))),
    more(found.more, "resource"));
}
