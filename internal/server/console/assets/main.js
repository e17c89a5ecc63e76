// The controls, and the loop that keeps the page up to date.

import { currentPlace, currentView, go, onMove, pin } from "./address.js";
import { get, Refusal } from "./api.js";
import { byID, el, fill, ifChanged, withAttributes } from "./dom.js";
import { showFaults } from "./faults.js";
import { refreshCalls, showPlaceOfCalls } from "./journal.js";
import { showPicture } from "./picture.js";
import { ask, showQuestion, suggestURL } from "./question.js";
import { isPaused, watch } from "./status.js";
import { count } from "./text.js";

const pollMilliseconds = 1500;

let picture;
let latestRequest = 0;

async function refreshPicture() {
  const request = ++latestRequest;
  const { account, region, find, page, balancer, url } = currentView();
  const answer = url && (await ask());
  const asked = answer?.explanation?.load_balancer;
  const reply = await draw(
    asked ? { account: asked.account, region: asked.region, balancer: asked.arn } : { account, region, find, page, balancer });
  if (request !== latestRequest) return;
  picture = reply;
  pin({ account: picture.account, region: picture.region });
  showScopes({ account: picture.account, accounts: picture.accounts, region: picture.region, regions: picture.regions });
  showPager();
  suggestURL(picture.balancers);
  showPicture({ ...picture, accounts: undefined, alone: Boolean(asked || balancer), answer });
  showPlaceOfCalls();
}

// draw makes a refusal an empty picture, so that the controls do not go on showing the view before it.
async function draw(query) {
  try {
    return await get("console/picture", query);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const accounts = picture?.accounts ?? { items: [] };
    return { refusal: error.message, account: query.account, region: query.region, accounts, found: 0, page: 1, pages: 1 };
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

function turnPage(by) {
  const page = picture.page + by;
  if (page >= 1 && page <= picture.pages) go({ ...currentPlace(), find: currentView().find, page });
}

function showFields() {
  const { find = "" } = currentView();
  if (byID("find").value.trim() !== find) byID("find").value = find;
  showQuestion();
}

async function refresh() {
  const [health, { faults }] = await Promise.all([get("health"), get("faults"), refreshPicture()]);
  byID("server").textContent = `${health.version} · ${health.rules} rules`;
  showFaults(faults);
  await refreshCalls();
}

async function poll() {
  if (!isPaused() && !document.hidden) await watch(refresh());
  setTimeout(poll, pollMilliseconds);
}

onMove(async () => {
  showFields();
  await watch(refreshPicture());
  byID("main").scrollTo(0, 0);
});
byID("account").addEventListener("change", (event) => go({ account: event.target.value, find: currentView().find }));
byID("region").addEventListener("change", (event) => go({ ...currentPlace(), region: event.target.value, find: currentView().find }));
byID("find").addEventListener("input", (event) =>
  go({ ...currentPlace(), find: event.target.value.trim() }, { replace: "find" in currentView() }));
byID("previous").addEventListener("click", () => turnPage(-1));
byID("next").addEventListener("click", () => turnPage(1));
// A move to the fragment would be a new entry in the history, which lacks the headers of an explained request.
byID("skip").addEventListener("click", (event) => {
  event.preventDefault();
  byID("activity").focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input:not([type=radio]), textarea")) return;
  event.preventDefault();
  byID("find").focus();
});

showFields();
poll();
