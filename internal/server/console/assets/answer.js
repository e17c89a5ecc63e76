// An explanation in words. What it says of single rules is written into the diagram instead, by way.js.

import { currentView, link } from "./address.js";
import { el } from "./dom.js";
import { hostOf } from "./question.js";
import { long, percent } from "./text.js";

export const answer = ({ explanation, ...failure }, balancers) => (explanation ? explained(explanation) : unexplained(failure, balancers));

const webACLRuleName = ({ rule, group_rule: inner }) => (inner ? `${rule}/${inner}` : rule);

function unexplained({ refusal, url, unknownHost }, balancers = []) {
  // DNS would lead a user's own domain to a load balancer, so offer to do that in its place.
  const isOwnDomain = unknownHost && !/\.(localhost|amazonaws\.com(\.cn)?)\.?$/i.test(hostOf(url));
  const offers = isOwnDomain ? balancers.filter((b) => b.dns_name) : [];
  return el("div.answer.bad",
    el("h2", "This request cannot be explained"), el("p", refusal),
    offers.length > 0 && el("p", `Send it, with ${hostOf(url)} as its Host header, to `,
      offers.map((b, i) => [i > 0 && " or ", link({ ...currentView(), via: b.dns_name }, b.name)]), "."));
}

function explained(x) {
  const [tone, outcome] = outcomeOf(x);
  const { web_acl: acl, response, forward } = x;
  const header = (h) => el("code", `${h.name}: ${h.value}`);
  const isStockPage = response?.body?.startsWith("<html>\r\n<head><title>");
  const facts = [
    ["Listener", [`${x.listener.protocol}:${x.listener.port} of ${x.load_balancer.name}${x.rule ? `, rule ${x.rule.priority}` : ""}`]],
    ["Reason", [x.action !== "block" && response?.reason]],
    ["Target gets", forward?.uri ? [el("code", forward.host + forward.uri), ...(acl?.insert_headers ?? []).map(header)] : []],
    ["Reply", [...(response?.headers ?? []).map(header), response?.body && !isStockPage && el("code", long(response.body, 300))]],
    ["WAF labels", (acl?.labels ?? []).map((label) => el("code", label))],
    ["Notes", x.notes ?? []],
  ].map(([term, values]) => [term, values.filter(Boolean)]).filter(([, values]) => values.length > 0);
  return el(`div.answer.${tone}`,
    el("h2", outcome),
    el("dl", facts.map(([term, values]) => [el("dt", term), values.map((value) => el("dd", value))])),
    notEvaluated(x));
}

function outcomeOf({ action, web_acl: acl, response, forward }) {
  if (forward) return forwardOutcome(forward.target_groups);
  if (response.status === 0) return ["bad", "The TLS handshake fails"];
  if (action !== "block") {
    return [action === "refuse" ? "bad" : "accent", `The load balancer answers with status ${response.status} (${action})`];
  }
  const by = acl.terminating_rule ? `its rule ${webACLRuleName(acl.terminating_rule)}` : "its default action";
  return ["bad", `The web ACL answers with status ${response.status}: ${acl.action} by ${by}`];
}

function forwardOutcome(all) {
  const groups = all.filter((g) => g.weight > 0);
  if (groups.length === 0) return ["warn", "The request is forwarded, but every target group has the weight 0"];
  const total = groups.reduce((sum, g) => sum + g.weight, 0);
  const names = groups.map((g) => (groups.length > 1 ? `${g.name} (${percent((100 * g.weight) / total)})` : g.name));
  const empty = groups.filter((g) => !g.targets.some((t) => t.candidate)).map((g) => g.name);
  const outcome = `The request is forwarded to ${names.join(" or ")}`;
  return empty.length > 0 ? ["warn", `${outcome}, but no target of ${empty.join(" or ")} can take it`] : ["good", outcome];
}

function notEvaluated({ not_evaluated: own = [], web_acl: acl }) {
  const doubts = [...own.map((d) => [d.what, d.reason]), ...(acl?.not_evaluated ?? []).map((d) => [webACLRuleName(d), d.reason])];
  if (doubts.length === 0) return null;
  const details = el("details.warn",
    el("summary", `Not evaluated (${doubts.length}), so AWS may decide otherwise`),
    el("ul", doubts.map(([what, reason]) => el("li", el("code", what), `: ${reason}`))));
  details.open = doubts.length <= 3;
  return details;
}
