// One load balancer: web ACL → load balancer → listeners and their rules → target groups and their targets.

import { el, withAttributes } from "./dom.js";
import { count, long, name, number, percent } from "./text.js";

const stateTones = {
  active: "good", healthy: "good", InService: "good",
  provisioning: "warn", active_impaired: "warn", initial: "warn", draining: "warn", "unhealthy.draining": "warn",
  failed: "bad", unhealthy: "bad", OutOfService: "bad",
};
const actionTones = { allow: "good", block: "bad", captcha: "warn", challenge: "warn", monetize: "warn", group: "accent" };

// diagram ends each list that was cut short with a link that showAll() makes.
export function diagram(b, showAll) {
  const key = `${b.type}/${b.name}`;
  const group = (g) => withAttributes(groupCard(g, b.type === "classic" ? "Classic" : "Target group", showAll),
    { tabindex: "0", "data-key": `${key}/${g.name}` });
  return withAttributes(el("section.diagram",
    el("div.column.front", b.web_acl && webACLCard(b.web_acl, showAll), balancerCard(b)),
    el("div.column.listeners",
      b.listeners.items.map((l) => listenerCard(l, key, showAll)),
      b.listeners.items.length === 0 && el("p.card.absent", "No listeners, so no traffic gets in"),
      rest("p", b.listeners, "listener", showAll)),
    el("div.column.groups", b.groups?.map(group)),
  ), { "aria-label": `Load balancer ${b.name}` });
}

const rest = (tag, list, noun, showAll) =>
  list.more > 0 && el(tag, el("span.more", `and ${count(list.more, `more ${noun}`)} `), showAll?.());

function card(kind, eyebrow, title, aside, ...body) {
  return withAttributes(el(`article.card.${kind}`, el("header", el("p.eyebrow", eyebrow), el("h3", name(title)), aside), body),
    { "data-id": title });
}

const state = (text) => el(`span.state.${stateTones[text] ?? "idle"}`, text);

export function webACLCard(acl, showAll) {
  const row = (title, action) => el("li", title, el(`span.chip.${actionTones[action] ?? "idle"}`, action));
  return card("acl", "Web ACL", acl.name, null, el("ol.rows",
    acl.rules.items.map((r) => withAttributes(row(name(r.name), r.action), { "data-id": r.name })),
    rest("li", acl.rules, "rule", showAll),
    row(el("span.quiet", "default"), acl.default)));
}

function balancerCard(b) {
  return card("balancer", `${b.type} load balancer`, b.name, b.state && state(b.state),
    el("div.facts", b.dns_name && el("p.dns", name(b.dns_name)), el("p", b.scheme),
      el("p", b.zones?.map((zone, i) => [i > 0 && ", ", el("span.whole", zone)]))));
}

function listenerCard({ endpoint, ssl_policy: policy, rules = { items: [] }, default: otherwise }, key, showAll) {
  return card("listener", "Listener", endpoint, policy && el("span.quiet", name(policy)), el("ol.rows",
    (rules.items ?? []).map((r) => rule(r, `${key}/${endpoint}`)),
    rest("li", rules, "rule", showAll),
    rule(otherwise, `${key}/${endpoint}`)));
}

function rule(r, key) {
  const priority = r.priority ? String(r.priority) : "default";
  const row = el("li.rule",
    el("span.priority", priority),
    el("div.effect",
      el("div.phrases", r.conditions?.map((p) => phrase(p, "condition")), r.steps?.map((p) => phrase(p, "step"))),
      el("div.shares", r.forward?.map((s) => share(s, r.forward.length > 1)))));
  return withAttributes(row, { "data-id": priority, ...(r.forward && { tabindex: "0", "data-key": `${key}/${priority}` }) });
}

// No condition that AWS accepts is as long as this limit. A fixed response may be.
const phrase = ({ label, values = [] }, kind) =>
  el(`p.${kind}`, el("span", name(label)), values.map((value) => [" ", el("code", long(value, 300))]));

function share({ group, percent: part }, weighted) {
  return withAttributes(
    el("p.share", el("span.unseen", "forward to "), name(group), (weighted || part === 0) && el("b", ` ${percent(part)}`)),
    { "data-to": group, "data-percent": part });
}

export function groupCard(g, eyebrow, showAll) {
  const total = g.targets.items.length + g.targets.more;
  return card("group", eyebrow, g.name, total > 0 && health(g, total),
    el("p.facts", name(g.facts.join(" · "))),
    el("ul.rows",
      g.targets.items.map(target),
      total === 0 && el("li.quiet", "No targets are registered"),
      rest("li", g.targets, "target", showAll)));
}

// health is red only if a check has failed and no target passes.
function health({ checked, states: { healthy = 0, unhealthy = 0, unused = 0 } }, total) {
  if (!checked) return el("span.chip.idle", "checks off");
  const tone = healthy === total ? "good" : unused === total ? "idle" : healthy === 0 && unhealthy > 0 ? "bad" : "warn";
  return el(`span.chip.${tone}`, `${number(healthy)}/${number(total)} healthy`);
}

function target({ id, state: text, code, reason, candidate }) {
  return el(candidate ? "li.target.candidate" : "li.target", el("code", name(id)), state(text),
    (code || reason) && el("p.reason", code && el("code", name(code)), code && reason && ": ", reason));
}
