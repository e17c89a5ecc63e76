// Lights up the way of an explained request in the diagram of its load balancer, with the reason for each turn.

import { el } from "./dom.js";
import { count } from "./text.js";

const keyed = (root, selector) => new Map([...root.querySelectorAll(selector)].map((element) => [element.dataset.id, element]));
const light = (...elements) => elements.forEach((element) => element?.classList.add("on-way"));
const say = (row, tone, text) => row?.append(el(`p.why.${tone}`, text));

// The diagram may be of a later moment than the explanation, so any part may be missing.
export function lightWay(diagram, x) {
  diagram.classList.add("explained");
  if (x.web_acl) lightWebACL(diagram.querySelector(".acl"), x.web_acl);
  if (x.action === "block") return;

  const listener = keyed(diagram, ".listener").get(`${x.listener.protocol}:${x.listener.port}`);
  if (!listener) return;
  light(diagram.querySelector(".balancer"), listener);
  const rules = keyed(listener, ".rule");
  for (const { priority, reason } of x.skipped_rules ?? []) say(rules.get(priority), "idle", `Skipped: ${reason}`);
  // A Classic listener has no rules, and is drawn with a default one.
  const rule = rules.get(x.rule?.priority ?? (x.forward && "default"));
  light(rule);
  if (x.rule && rules.size > 1) say(rule, "accent", x.rule.priority === "default" ? "No other rule matches" : "Matches");
  if (!x.forward || !rule) return;

  const groups = keyed(diagram, ".group");
  for (const share of rule.querySelectorAll(".share:not([data-percent='0'])")) {
    const group = groups.get(share.dataset.to);
    light(share, group, ...(group?.querySelectorAll(".candidate") ?? []));
  }
}

function lightWebACL(card, { terminating_rule: last, matches = [], not_evaluated: unjudged = [] }) {
  if (!card) return;
  const rows = keyed(card, "li[data-id]");
  const decisive = last ? rows.get(last.rule) : card.querySelector("li:last-child");
  light(card, decisive);
  for (const { rule, group_rule: inner, action, overridden_action: own } of matches) {
    say(rows.get(rule), action === "COUNT" ? "warn" : "accent",
      `${inner ? `${inner} matches` : "Matches"}: ${action}${own ? ` in place of ${own}` : ""}`);
  }
  for (const [rule, doubts] of Map.groupBy(unjudged, (doubt) => doubt.rule)) {
    say(rows.get(rule), "warn", doubts[0].group_rule ? `${count(doubts.length, "rule")} not evaluated` : "Not evaluated");
  }
  if (!last && rows.size > 0) say(decisive, "accent", "No rule ends the evaluation");
}
