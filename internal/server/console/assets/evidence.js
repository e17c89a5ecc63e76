// Why fakelb believes that AWS refuses a call, and how to switch the rule off.

import { get } from "./api.js";
import { el, fill, withAttributes } from "./dom.js";

const grades = {
  observed: "A public report quotes AWS giving this code and message.",
  quoted: "A public report quotes AWS giving this message, but not its code.",
  documented: "AWS's documentation, or a public test or report, shows the refusal, but not its wording.",
  unverified: "It is unverified that AWS refuses this in this way.",
  own: "This is a limit of fakelb's own, and says nothing about AWS.",
};

let rules; // by ID, once a refusal has been opened

// evidence returns a paragraph that is filled in once the rules have been read.
export function evidence(id) {
  const paragraph = el("p", "Rule ", el("code", id), ". ");
  rules ??= get("rules").then((reply) => new Map(reply.rules.map((rule) => [rule.id, rule])));
  rules.then((known) => fill(paragraph, [...paragraph.childNodes], about(known.get(id)))).catch(() => (rules = undefined));
  return paragraph;
}

function about({ id, evidence: grade, source, rule_sets: sets, fixed }) {
  const nearestWithout = sets.includes("standard") ? "current" : "standard";
  const remedy = !sets.includes("current") ? ["Today's AWS has no such rule, nor has ", el("code", `--rules ${nearestWithout}`), "."]
    : fixed ? "It cannot be disabled."
    : [el("code", `--disable-rule ${id}`), " switches it off."];
  const outward = { href: source, target: "_blank", rel: "noreferrer" };
  return [`${grades[grade]} `, source && [withAttributes(el("a", `See the evidence at ${new URL(source).host}`), outward), ". "], remedy];
}
