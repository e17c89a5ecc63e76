// The controls, and the loop that keeps the page up to date.

import { get, queryOf, Refusal } from "./api.js";
import { byID, count, el, fill, ifChanged, withAttributes } from "./dom.js";
import { showFaults } from "./faults.js";
import { refreshCalls } from "./journal.js";
import { showPicture, showRefusal } from "./picture.js";

const pollMilliseconds = 1500;

// The query is kept in the address, so that a view can be reloaded and linked to.
const query = Object.fromEntries(new URLSearchParams(location.search));
let picture;
let latestRequest = 0;
let paused = false;

async function refreshPicture() {
  const request = ++latestRequest;
  try {
    const reply = await get("console/picture", query);
    if (request !== latestRequest) return;
    picture = reply;
    showScopes({ account: picture.account, accounts: picture.accounts, region: picture.region, regions: picture.regions });
    showPager();
    showPicture({ ...picture, accounts: undefined, find: query.find });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showRefusal(error.message);
  }
}

const showScopes = ifChanged(({ account, accounts, region, regions = [] }) => {
  fillSelect(byID("account"), accounts.items, account);
  fillSelect(byID("region"), regions, region);
  if (accounts.more > 0) {
    byID("account").append(withAttributes(el("option", `For ${accounts.more} more, use ?account=`), { disabled: "" }));
  }
});

function fillSelect(select, values, chosen) {
  fill(select, [...new Set([...values, chosen])].map((value) => el("option", value || "none yet")));
  select.value = chosen || "none yet";
  select.disabled = !chosen;
}

function showPager() {
  byID("pager").hidden = picture.pages === 1;
  byID("pages").textContent = `Page ${picture.page} of ${picture.pages} · ${count(picture.found, "load balancer")}`;
  // A button that was really disabled would lose the focus.
  byID("previous").ariaDisabled = picture.page === 1;
  byID("next").ariaDisabled = picture.page === picture.pages;
}

function showStatus(text, tone) {
  if (byID("status").textContent !== text) fill(byID("status"), el(`span.state.${tone}`, text));
}

function showFailure(error) {
  console.error(error);
  showStatus("No answer from the server", "bad");
}

function navigate(change) {
  Object.assign(query, { page: "" }, change);
  history.replaceState(null, "", `?${queryOf(query)}`);
  refreshPicture().catch(showFailure);
}

async function refresh() {
  const [health, { faults }] = await Promise.all([get("health"), get("faults"), refreshPicture()]);
  byID("server").textContent = `${health.version} · ${health.rules} rules`;
  showFaults(faults);
  await refreshCalls();
  if (!paused) showStatus("Live", "good");
}

async function poll() {
  if (!paused && !document.hidden) await refresh().catch(showFailure);
  setTimeout(poll, pollMilliseconds);
}

byID("account").addEventListener("change", (event) => navigate({ account: event.target.value, region: "" }));
byID("region").addEventListener("change", (event) => navigate({ account: picture.account, region: event.target.value }));
byID("find").value = query.find ?? "";
byID("find").addEventListener("input", (event) => navigate({ find: event.target.value.trim() }));
byID("previous").addEventListener("click", () => navigate({ page: Math.max(picture.page - 1, 1) }));
byID("next").addEventListener("click", () => navigate({ page: Math.min(picture.page + 1, picture.pages) }));
byID("pause").addEventListener("click", (event) => {
  paused = !paused;
  event.target.textContent = paused ? "Resume" : "Pause";
  showStatus(paused ? "Paused" : "Resuming", "idle");
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input[type=search]")) return;
  event.preventDefault();
  byID("find").focus();
});

poll();
