// The armed faults, in the order in which they are tried.

import { byID, count, el, fill, ifChanged, more, shorten } from "./dom.js";

const maxShown = 20;

export const showFaults = ifChanged((faults) => {
  fill(byID("faults"),
    faults.length > 0
      ? el("ol", faults.slice(0, maxShown).map(fault))
      : el("p.hint", "None are armed. Try ", el("code", "fakelb faults set aws-throttling"), "."),
    more(faults.length - maxShown, "fault"));
});

function fault(f) {
  const progress = [
    f.used_up ? "used up" : f.pending > 0 && `${f.pending} to come`,
    f.probability !== undefined && `${Number((100 * f.probability).toFixed(2))}% chance`,
  ];
  return el("li.fault",
    el("p", el("b", f.name), el(`span.chip.${f.hits > 0 && !f.used_up ? "warn" : "idle"}`, count(f.hits, "hit"))),
    el("p.quiet", el("span", effectsOf(f), " on ", el("code", matchOf(f))), el("span.progress", progress.filter(Boolean).join(" · "))));
}

function effectsOf(f) {
  const details = { error: f.error?.code, delay: f.delay && `delay ${f.delay}`, stale: `stale ${f.stale}` };
  return f.effects.map((effect) => details[effect] ?? effect).join(", ");
}

function matchOf({ match: { except, input = {}, ...globs } = {} }) {
  const list = (value) => [value].flat().join("|");
  const parts = [
    ...[globs.service, globs.operation, globs.account, globs.region].filter(Boolean).map(list),
    ...Object.entries(input).map(([path, glob]) => `${path}=${glob}`),
  ];
  return shorten(`${parts.join(" ") || "every call"}${except ? ` except ${list(except)}` : ""}`, 200);
}
