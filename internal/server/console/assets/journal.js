// The latest calls of all accounts and regions, the newest first.

import { get } from "./api.js";
import { byID, count, el, fill, more, number, shorten, withAttributes } from "./dom.js";

const maxKept = 5000;
const maxShown = 100;
const maxChanges = 20; // of one call
const maxFields = 40; // of one change

const kinds = {
  all: () => true,
  changes: (call) => call.changes,
  problems: (call) => call.error || call.fault || call.status === 0,
};
const changeTones = { created: "good", updated: "accent", deleted: "bad" };

let calls = []; // the oldest first
let rows = new Map(); // by call, so that a row stays open and focused while others come and go
let rules; // by ID, once a refusal has been opened

export async function refreshCalls() {
  // The newest known call is asked for again. If it is gone, the journal was cleared or the server restarted.
  const newest = calls.at(-1);
  const { calls: latest } = await get("calls", { since: newest && newest.id - 1 });
  if (!newest) {
    calls = latest;
  } else if (latest[0]?.id !== newest.id || latest[0].time !== newest.time) {
    calls = [];
    return refreshCalls();
  } else if (latest.length === 1) {
    return;
  } else {
    calls = calls.concat(latest.slice(1));
  }
  calls = calls.slice(-maxKept);
  show();
}

function show() {
  const isOfKind = kinds[byID("call-kind").querySelector(":checked").value];
  const words = byID("call-filter").value.toLowerCase().split(/\s+/);
  const found = calls.filter((call) => isOfKind(call) && words.every((word) => searchable(call).includes(word)));
  const previous = rows;
  rows = new Map(found.slice(-maxShown).reverse().map((call) => [call, previous.get(call) ?? row(call)]));

  for (const [call, element] of previous) if (!rows.has(call)) element.remove();
  const list = byID("calls");
  [...rows.values()].forEach((element, i) => list.children[i] === element || list.insertBefore(element, list.children[i] ?? null));
  fill(byID("calls-note"), note(found.length));
}

function searchable({ service, operation, account, region, rule, fault, error }) {
  return [service, operation, account, region, rule, fault, error?.code].join(" ").toLowerCase();
}

function note(found) {
  if (calls.length === 0) return el("p.hint", "No calls yet. Each one appears here, with what it changed or why it was refused.");
  if (found === 0) return el("p.hint", `None of the latest ${count(calls.length, "call")} is of that kind.`);
  return found > maxShown && el("p.hint", `The latest ${maxShown} of ${number(found)}. `, el("code", "fakelb calls"), " lists all.");
}

function row(call) {
  const details = el("details", el("summary",
    el("time", new Date(call.time).toLocaleTimeString("en-GB")),
    el("span.operation", el("span.quiet", call.service), " ", call.operation),
    outcome(call),
    el("span.gist", gist(call))));
  details.addEventListener("toggle", () => details.append(particulars(call)), { once: true });
  return el(`li.call.${call.fault ? "faulted" : call.error ? "refused" : "served"}`, details);
}

function outcome({ status, error, fault, changes }) {
  if (status === 0) return el("span.chip.warn", "no answer");
  return el(`span.chip.${fault ? "warn" : error ? "bad" : changes ? "good" : "idle"}`, String(status));
}

// gist is what shows of a call before it is opened.
function gist({ error, rule, fault, changes = [] }) {
  return [
    error && el("span", el("b", error.code), " ", shorten(error.message, 240)),
    rule && el("span.quiet", "rule ", el("code", rule)),
    fault && el("span.quiet", "fault ", el("code", fault)),
    changes.slice(0, 2).map((c) => el("span.quiet.brief", `${c.action} `, el("code", nameOf(c.resource)),
      c.action === "updated" && `: ${c.fields.slice(0, 3).map((f) => f.path).join(", ")}`)),
    changes.length > 2 && el("span.quiet", `and ${count(changes.length - 2, "more change")}`),
  ];
}

// nameOf drops what all ARNs of a kind share, and their generated IDs.
function nameOf(resource) {
  return resource.replace(/^arn:(?:[^:]*:){4}/, "").replace(/\/[0-9a-f-]{16,}/g, "");
}

function particulars(call) {
  const changes = call.changes ?? [];
  return el("div.particulars",
    el("p.quiet", `Call ${call.id} · ${call.account} · ${call.region} · ${call.held ? "reply delayed" : `${call.duration_ms} ms`}`),
    call.rule && aboutRule(call.rule),
    changes.slice(0, maxChanges).map(change), more(changes.length - maxChanges, "change"),
    el("h4", "Input"),
    withAttributes(el("pre", shorten(JSON.stringify(call.input ?? {}, null, 2), 20_000)), { tabindex: "0" }));
}

function aboutRule(id) {
  const paragraph = el("p");
  rules ??= get("rules").then((reply) => new Map(reply.rules.map((rule) => [rule.id, rule])));
  rules.then((known) => {
    const { evidence, rule_sets: sets, fixed } = known.get(id);
    const flag = sets.includes("current") ? `--disable-rule ${id}` : `--rules ${sets.includes("standard") ? "current" : "standard"}`;
    fill(paragraph, `Evidence for the rule: ${evidence}. `, fixed ? "It cannot be disabled." : [el("code", flag), " lifts it."]);
  }).catch(() => (rules = undefined));
  return paragraph;
}

function change({ action, type, resource, fields }) {
  const value = (tag, v) => v !== undefined && el(tag, shorten(JSON.stringify(v), 400));
  return [
    el("h4", el(`span.chip.${changeTones[action]}`, action), ` ${type}`),
    el("p.quiet", el("code", resource)),
    el("dl.fields", fields.slice(0, maxFields).map((f) => [el("dt", f.path), el("dd", value("del", f.old), " ", value("ins", f.new))])),
    more(fields.length - maxFields, "field"),
  ];
}

byID("call-kind").addEventListener("change", show);
byID("call-filter").addEventListener("input", show);
