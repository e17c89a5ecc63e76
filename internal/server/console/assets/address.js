// The address is the only record of the view, so a reload, a copied link and the Back button all show the same thing.

import { queryOf } from "./api.js";
import { el, withAttributes } from "./dom.js";

export const currentView = () => Object.fromEntries(new URLSearchParams(location.search));

// currentPlace is the account and region, without what narrows the view of them.
export function currentPlace() {
  const { account, region } = currentView();
  return { account, region };
}

const addressOf = (view) => `?${queryOf(view)}`;

let moved;

// onMove names the function that shows the view after each change of it.
export function onMove(show) {
  moved = show;
  addEventListener("popstate", show);
}

// go shows another view. What is private stays with it in the tab's history, and out of its address.
export function go(view, { replace = false, privately = null } = {}) {
  history[replace ? "replaceState" : "pushState"](privately, "", addressOf(view));
  moved();
}

// pin writes into the address what the server chose for it, so that it is not chosen anew on the next refresh.
export function pin(chosen) {
  const address = addressOf({ ...currentView(), ...chosen });
  if (address !== (location.search || "?")) history.replaceState(history.state, "", address);
}

// link leads to a view without loading the page again.
export function link(view, ...children) {
  const anchor = withAttributes(el("a", children), { href: addressOf(view) });
  anchor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for another tab or window
    event.preventDefault();
    go(view, { privately: view.url && history.state });
  });
  return anchor;
}
