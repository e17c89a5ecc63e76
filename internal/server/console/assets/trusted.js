// The IDs and ARNs that fakelb accepted without having seen them. Each is a way to pass here and fail on AWS.

import { byID, el, fill, ifChanged } from "./dom.js";
import { more, name } from "./text.js";

const maxShown = 20;

export function showTrusted(calls) {
  const uses = calls.flatMap(({ trusted = [], operation }) => trusted.map((id) => ({ id, operation })));
  show([...Map.groupBy(uses, (use) => use.id)].map(([id, alike]) => [id, [...new Set(alike.map((use) => use.operation))]]));
}

const show = ifChanged((trusted) => fill(byID("trusted"), trusted.length > 0 && el("section.extra",
  el("h2", "Taken on trust"),
  el("p.quiet", "The latest calls named these IDs, which fakelb has never seen. AWS would check that they exist."),
  el("ul.card.rows", trusted.slice(0, maxShown).map(([id, operations]) =>
    el("li", el("code.trust", name(id)), el("span.quiet", operations.join(", "))))),
  more(trusted.length - maxShown, "ID"))));
