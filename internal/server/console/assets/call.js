// One call of the journal: a row that opens to its particulars.

import { link } from "./address.js";
import { el, folded, withAttributes } from "./dom.js";
import { evidence } from "./evidence.js";
import { abridge, contrast, count, json, long, name } from "./text.js";

const changeTones = { created: "good", updated: "accent", deleted: "bad" };

const searchables = new WeakMap();

// searchable returns all that a filter can find a call by, in lower case. A refused call names resources only in its input.
export function searchable(call) {
  if (!searchables.has(call)) {
    const { service, operation, account, region, rule, fault, error, input = {}, changes = [], trusted } = call;
    const valuesIn = (value) => (value && typeof value === "object" ? Object.values(value).flatMap(valuesIn) : [value]);
    searchables.set(call, [
      `${service}.${operation}`, account, region, rule, fault, error?.code, error?.message, trusted && "taken on trust",
      valuesIn(JSON.parse(json(input))), changes.flatMap((c) => [c.action, c.kind, c.name, c.resource]),
    ].flat().join(" ").toLowerCase());
  }
  return searchables.get(call);
}

export function callRow(call) {
  const details = el("details", el("summary",
    el("time", new Date(call.time).toLocaleTimeString("en-GB")),
    el("span.operation", el("span.quiet", call.service), " ", name(call.operation)),
    outcome(call),
    el("span.gist", gist(call))));
  details.addEventListener("toggle", () => details.append(particulars(call)), { once: true });
  return el(`li.call.${call.fault ? "faulted" : call.error ? "refused" : "served"}`, details);
}

function outcome({ status, error, fault, changes }) {
  if (status === 0) return el("span.chip.warn", "no answer");
  return el(`span.chip.${fault ? "warn" : error ? "bad" : changes ? "good" : "idle"}`, String(status));
}

// gist is what shows of a call until it is opened.
function gist({ account, region, error, rule, fault, trusted, changes = [] }) {
  const [main, ...others] = changes;
  return [
    error && el("span", el("b", error.code), " ", abridge(error.message, 240)),
    rule && el("span.quiet", "rule ", el("code", name(rule))),
    fault && el("span.quiet", "fault ", el("code", abridge(fault, 120))),
    main && el("span", `${main.action} ${main.kind} `, el("code", name(abridge(main.name, 120))),
      main.action === "updated" && el("span.quiet", `: ${firstPaths(main.fields)}`)),
    others.length > 0 && el("span.quiet", `and ${count(others.length, "more change")}: ${tally(others)}`),
    trusted && el("span.trust", "taken on trust: ", el("code", name(abridge(trusted.join(", "), 120)))),
    el("span.quiet.place", `in ${account} · ${region}`),
  ];
}

const firstPaths = (fields) => fields.slice(0, 4).map((f, i) => (i < 3 ? abridge(f.path, 60) : "…")).join(", ");

// tally sums changes up, as in "created network interface ×2, updated security group".
function tally(changes) {
  return [...Map.groupBy(changes, (c) => `${c.action} ${c.kind}`)]
    .map(([what, alike]) => (alike.length > 1 ? `${what} ×${alike.length}` : what)).join(", ");
}

function particulars({ id, account, region, held, duration_ms: took, error, rule, fault, upstream, trusted, changes = [], input = {} }) {
  return el("div.particulars",
    error && el("p.message", el("b", error.code), " ", long(error.message, 20_000)),
    rule && evidence(rule),
    fault && el("p.quiet", "The fault ", el("code", fault), " hit this call."),
    el("p.quiet", `Call ${id} · `, link({ account, region }, `${account} · ${region}`), ` · ${held ? "reply delayed" : `${took} ms`}`),
    trusted && [
      el("h4.trust", "Taken on trust"),
      el("p.quiet", "fakelb has never seen these, and accepted them unchecked. AWS would check them."),
      el("ul", trusted.map((each) => el("li", el("code", each)))),
    ],
    firstOf(changes, 20, "change", change),
    upstream ? el("p.quiet", "This call was for the upstream emulator, so its input is not recorded.")
    : [el("h4", "Input"), withAttributes(el("pre", long(json(input, "", 2), 20_000)), { tabindex: "0" })]);
}

// firstOf draws the start of a list, and the rest when the reader asks.
function firstOf(items, limit, noun, draw) {
  const rest = items.slice(limit);
  const label = `Show ${count(rest.length, `more ${noun}`)}`;
  return [items.slice(0, limit).map(draw), rest.length > 0 && folded("div.rest", "", label, () => rest.map(draw))];
}

function change({ action, kind, name: short, resource, fields }) {
  return [
    el("h4", el(`span.chip.${changeTones[action]}`, action), ` ${kind} `, el("code", long(short, 200))),
    resource !== short && el("p.quiet", el("code", resource)),
    el("dl.fields", firstOf(fields, 40, "field", field)),
  ];
}

function field({ path, old, new: latest }) {
  const texts = [old, latest].map((value) => (value === undefined ? "" : json(value, path.split(".").at(-1))));
  const [before, after] = texts.every((text) => text.length > 40) ? contrast(...texts) : texts.map((text) => long(text, 400));
  return [el("dt", name(path)), el("dd", old !== undefined && el("del", before), " ", latest !== undefined && el("ins", after))];
}
