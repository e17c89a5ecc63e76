// Whether what the page shows is up to date.

import { byID, el, fill } from "./dom.js";

// A server that hangs still accepts connections, so only the wait gives it away.
const patienceMilliseconds = 2500;

let paused = false;
let silent = false;
let lastAnswer;

export const isPaused = () => paused;

// watch reports on a refresh for as long as it takes.
export async function watch(refresh) {
  const overdue = setTimeout(showSilence, patienceMilliseconds);
  try {
    await refresh;
    silent = false;
    lastAnswer = new Date();
    show(...(paused ? ["Paused", "idle"] : ["Live", "good"]));
  } catch (error) {
    console.error(error);
    showSilence();
  } finally {
    clearTimeout(overdue);
  }
}

function showSilence() {
  silent = true;
  show(lastAnswer ? `No answer since ${lastAnswer.toLocaleTimeString("en-GB")}` : "No answer", "bad");
}

function show(text, tone) {
  if (byID("status").textContent !== text) fill(byID("status"), el(`span.state.${tone}`, text));
  document.body.classList.toggle("outdated", silent);
}

byID("pause").addEventListener("click", (event) => {
  paused = !paused;
  event.target.textContent = paused ? "Resume" : "Pause";
  if (silent && !paused) showSilence();
  else show(paused ? "Paused" : "Resuming", "idle");
});
