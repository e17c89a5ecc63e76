// The armed faults. Those that have fired come first, and a long script's others are folded away.

import { byID, el, fill, ifChanged } from "./dom.js";
import { count, long, more, percent } from "./text.js";

const maxUnfolded = 3;
const maxShown = 50;

export const showFaults = ifChanged((armed) => {
  const faults = armed.map((f, i) => ({ ...f, place: i + 1 }));
  const { shown = [], folded = [] } = Object.groupBy(faults, (f) => (f.hits > 0 || faults.length <= maxUnfolded ? "shown" : "folded"));
  const none = el("p.hint", "None are armed. Try ", el("code", "fakelb faults set aws-throttling"), ".");
  fill(byID("faults"), faults.length > 0 ? list(shown) : none);
  fill(byID("idle-faults"), list(folded));
  byID("idle-faults-title").textContent = `${count(folded.length, "fault")} with no hits`;
  byID("idle-faults").parentElement.hidden = folded.length === 0;
});

const list = (faults) => [el("ol", faults.slice(0, maxShown).map(fault)), more(faults.length - maxShown, "fault")];

// Its place is that in the order in which faults are tried.
function fault(f) {
  const progress = [
    f.used_up ? "used up" : f.pending > 0 && `${f.pending} to come`,
    f.probability !== undefined && `${percent(100 * f.probability)} chance`,
  ];
  return el("li.fault",
    el("p", el("span", el("span.quiet", `${f.place}. `), el("b", long(f.name, 200))),
      el(`span.chip.${f.hits > 0 && !f.used_up ? "warn" : "idle"}`, count(f.hits, "hit"))),
    el("p.quiet", el("span", effectsOf(f), " on ", el("code", matchOf(f))), el("span.progress", progress.filter(Boolean).join(" · "))));
}

function effectsOf(f) {
  const details = { error: f.error?.code, delay: f.delay && `delay ${f.delay}`, stale: `stale ${f.stale}` };
  return f.effects.map((effect) => details[effect] ?? effect).join(", ");
}

function matchOf({ match: { except, input = {}, ...globs } = {} }) {
  const list = (value) => [value].flat().join(" | ");
  const parts = [
    ...[globs.service, globs.operation, globs.account, globs.region].filter(Boolean).map(list),
    ...Object.entries(input).map(([path, glob]) => `${path}=${glob}`),
  ];
  return long(`${parts.join(" ") || "every call"}${except ? ` except ${list(except)}` : ""}`, 200);
}
