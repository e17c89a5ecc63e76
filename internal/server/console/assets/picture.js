// The picture: web ACL → load balancer → listeners and their rules → target groups and their targets.

import { byID, el, fill, ifChanged, more, number, shorten, withAttributes } from "./dom.js";
import { wire } from "./wires.js";

const stateTones = {
  active: "good", healthy: "good", InService: "good",
  provisioning: "warn", active_impaired: "warn", initial: "warn", draining: "warn", "unhealthy.draining": "warn",
  failed: "bad", unhealthy: "bad", OutOfService: "bad",
};
const actionTones = { allow: "good", block: "bad", captcha: "warn", challenge: "warn", monetize: "warn", group: "accent" };

const none = { items: [], more: 0 };

let unwire = [];

export const showPicture = ifChanged((picture) => {
  for (const stop of unwire) stop();
  const diagrams = (picture.balancers ?? []).map(diagram);
  fill(byID("picture"), picture.refusal ? refusal(picture.refusal) : diagrams.length > 0 ? diagrams : nothing(picture));
  fill(byID("unattached"), unattached(picture));
  unwire = diagrams.map(wire);
});

export const showRefusal = (message) => showPicture({ refusal: message });

function refusal(message) {
  return el("div.empty", el("h2", "This view cannot be shown"), el("p", message),
    el("p", withAttributes(el("a", "Start again"), { href: "./" })));
}

function nothing({ account, region, find }) {
  if (find) return el("div.empty", el("h2", "No load balancer matches"), el("p", `No name or DNS name holds “${find}”.`));
  return el("div.empty",
    el("h2", "No load balancers yet"),
    el("p", region && `Account ${account} has none in ${region}. `, "Point a client at this server, and what it creates appears here."),
    el("pre", `eval "$(fakelb env --endpoint ${location.origin})"\nterraform apply`));
}

function unattached({ unattached_web_acls: acls = none, unattached_groups: groups = none }) {
  return acls.items.length + groups.items.length > 0 && el("section.unattached",
    el("h2", "Not attached to a load balancer"),
    el("div.cards", acls.items.map(webACL), groups.items.map((g) => group(g, "Target group"))),
    more(acls.more, "web ACL"), more(groups.more, "target group"));
}

function diagram(b) {
  const key = `${b.type}/${b.name}`;
  const focusable = (g) => withAttributes(group(g, b.type === "classic" ? "Classic" : "Target group"),
    { tabindex: "0", "data-key": `${key}/${g.name}` });
  return withAttributes(el("section.diagram",
    el("div.column", b.web_acl && webACL(b.web_acl), balancer(b)),
    el("div.column",
      b.listeners.items.map((l) => listener(l, key)),
      b.listeners.items.length === 0 && el("p.card.absent", "No listeners, so no traffic gets in"),
      more(b.listeners.more, "listener")),
    el("div.column", b.groups?.map(focusable)),
  ), { "aria-label": `Load balancer ${b.name}` });
}

function card(kind, eyebrow, title, aside, ...body) {
  return el(`article.card.${kind}`, el("header", el("div", el("p.eyebrow", eyebrow), el("h3", title)), aside), body);
}

const state = (name) => el(`span.state.${stateTones[name] ?? "idle"}`, name);

function webACL(acl) {
  const row = (name, action) => el("li", name, el(`span.chip.${actionTones[action] ?? "idle"}`, action));
  return card("acl", "Web ACL", acl.name, null, el("ol.rows",
    acl.rules.items.map((r) => row(el("span", r.name), r.action)),
    acl.rules.more > 0 && el("li", more(acl.rules.more, "rule")),
    row(el("span.quiet", "default"), acl.default)));
}

function balancer(b) {
  return card("balancer", `${b.type} load balancer`, b.name, b.state && state(b.state),
    el("div.facts", b.dns_name && el("p.dns", b.dns_name), el("p", b.scheme), el("p", b.zones?.join(", "))));
}

function listener({ endpoint, ssl_policy: policy, rules = none, default: otherwise }, key) {
  return card("listener", "Listener", endpoint, policy && el("span.quiet", policy), el("ol.rows",
    rules.items.map((r) => rule(r, `${key}/${endpoint}`)),
    rules.more > 0 && el("li", more(rules.more, "rule")),
    rule(otherwise, `${key}/${endpoint}`)));
}

function rule(r, key) {
  const row = el("li.rule",
    el("span.priority", r.priority ? String(r.priority) : "default"),
    el("div.phrases", r.conditions?.map((p) => phrase(p, "condition")), r.steps?.map((p) => phrase(p, "step"))),
    el("div.shares", r.forward?.map((s) => share(s, r.forward.length > 1))));
  return r.forward ? withAttributes(row, { tabindex: "0", "data-key": `${key}/${r.priority}` }) : row;
}

function phrase({ label, values = [] }, kind) {
  return el(`p.${kind}`, el("span", label),
    values.map((value) => [" ", withAttributes(el("code", shorten(value, 160)), { title: value })]));
}

function share({ group, percent }, weighted) {
  const showsPercent = weighted || percent === 0;
  return withAttributes(
    el("p.share", el("span.unseen", "forward to "), group, showsPercent && el("b", ` ${Number(percent.toFixed(1))}%`)),
    { "data-to": group, "data-percent": percent });
}

function group(g, eyebrow) {
  const total = g.targets.items.length + g.targets.more;
  const tone = g.healthy === total ? "good" : g.healthy > 0 ? "warn" : g.targets.items[0].state === "unused" ? "idle" : "bad";
  return withAttributes(card("group", eyebrow, g.name,
    total > 0 && el(`span.chip.${tone}`, `${number(g.healthy)}/${number(total)} healthy`),
    el("p.facts", g.facts.join(" · ")),
    el("ul.rows",
      g.targets.items.map((t) => el("li.target", el("code", t.id), state(t.state), t.reason && el("p.reason", t.reason))),
      total === 0 && el("li.quiet", "No targets are registered"),
      g.targets.more > 0 && el("li", more(g.targets.more, "target"))),
  ), { "data-group": g.name });
}
