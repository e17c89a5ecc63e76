// The list of the latest calls of all accounts and regions, the newest first.

import { currentPlace } from "./address.js";
import { get } from "./api.js";
import { callRow, searchable } from "./call.js";
import { byID, el, fill } from "./dom.js";
import { count, number } from "./text.js";
import { showTrusted } from "./trusted.js";

const maxKept = 5000;
const maxShown = 100;

const kinds = {
  all: () => true,
  changes: (call) => call.changes,
  problems: (call) => call.error || call.fault || call.status === 0,
};

const list = byID("calls");

let calls = []; // the oldest first
let rows = new Map(); // by call, so that a row stays open and focused while others come and go
let newestShown = 0;

export async function refreshCalls() {
  // The newest known call is asked for again. If it is gone, the journal was cleared or the server restarted.
  const newest = calls.at(-1);
  const { calls: latest } = await get("calls", { since: newest && newest.id - 1 });
  if (newest && (latest[0]?.id !== newest.id || latest[0].time !== newest.time)) {
    calls = [];
    return refreshCalls();
  }
  if (newest && latest.length === 1) return;
  calls = calls.concat(latest.slice(newest ? 1 : 0)).slice(-maxKept);
  if (newest && isReading()) showWaiting();
  else show();
  showPlaceOfCalls();
}

// showPlaceOfCalls brings up to date what depends on the account and region that are in view.
export function showPlaceOfCalls() {
  const { account, region } = currentPlace();
  const isHere = (call) => call.account === account && call.region === region;
  for (const [call, row] of rows) row.classList.toggle("here", isHere(call));
  showTrusted(calls.filter(isHere));
}

function matching() {
  const isOfKind = kinds[byID("call-kind").querySelector(":checked").value];
  const words = byID("call-filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  return calls.filter((call) => isOfKind(call) && words.every((word) => searchable(call).includes(word)));
}

// While a call is open, new ones wait, or they would push it out of sight.
const isReading = () => list.querySelector("details[open]") !== null;

function showWaiting() {
  const waiting = matching().filter((call) => call.id > newestShown).length;
  byID("new-calls").textContent = `${number(waiting)} new`;
  byID("new-calls").hidden = waiting === 0;
}

function show() {
  const found = matching();
  const previous = rows;
  rows = new Map(found.slice(-maxShown).reverse().map((call) => [call, previous.get(call) ?? callRow(call)]));
  newestShown = calls.at(-1)?.id ?? 0;

  for (const [call, row] of previous) if (!rows.has(call)) row.remove();
  [...rows.values()].forEach((row, i) => list.children[i] === row || list.insertBefore(row, list.children[i] ?? null));
  byID("new-calls").hidden = true;
  fill(byID("calls-note"), note(found.length));
}

function note(found) {
  if (calls.length === 0) return el("p.hint", "No calls yet. Each one appears here, with what it changed or why it was refused.");
  if (found === 0) return el("p.hint", `None of the latest ${count(calls.length, "call")} matches.`);
  return found > maxShown && el("p.hint", `The latest ${maxShown} of ${number(found)}. `, el("code", "fakelb calls"), " lists all.");
}

function showNewest() {
  show();
  showPlaceOfCalls();
  list.parentElement.scrollTo(0, 0);
}

byID("call-kind").addEventListener("change", showNewest);
byID("call-filter").addEventListener("input", showNewest);
byID("new-calls").addEventListener("click", () => {
  for (const details of list.querySelectorAll("details[open]")) details.open = false;
  showNewest();
});
// This event does not bubble.
list.addEventListener("toggle", () => isReading() || byID("new-calls").hidden || showNewest(), { capture: true });
