// The form that asks what would become of a request, as `fakelb explain` does.

import { currentPlace, currentView, go } from "./address.js";
import { post, Refusal } from "./api.js";
import { byID } from "./dom.js";

const form = byID("question");

// Headers and bodies often hold credentials, so they stay out of the address.
const linked = ["url", "method", "source_ip", "country"];
const kept = ["headers", "body"];

const authority = /^(?<start>([a-z]+:\/\/)?([^/?#]*@)?)(?<host>\[.*?\]|[^/:?#]+)(?<port>:\d+)?/i;

export const hostOf = (url = "") => authority.exec(url)?.groups.host;

// The status does not tell this from a port that has no listener.
const isUnknownHost = (error) => error.message.startsWith("no load balancer is called");

// ask returns the explanation of the view's request, or the reason why there is none.
export async function ask() {
  const { account, url, via, method, source_ip, country } = currentView();
  const { headers = "", body } = history.state ?? {};
  const lines = headers.split("\n").map((line) => line.trim()).filter(Boolean);
  const { host, port = "" } = authority.exec(url)?.groups ?? {};
  // Without a User-Agent, AWS's common rule set would block every request.
  const implied = [["User-Agent", "fakelb"], via && ["Host", host + port]].filter(Boolean)
    .filter(([header]) => !lines.some((line) => line.toLowerCase().startsWith(`${header.toLowerCase()}:`)));
  const question = {
    url: via ? url.replace(authority, (_, start) => start + via + port) : url,
    headers: [...implied.map((header) => header.join(": ")), ...lines.filter((line) => !/^user-agent:$/i.test(line))],
    method, body, source_ip, country,
  };
  const inAccount = (id) => post("explain", { account: id }, question);
  try {
    return { explanation: await inAccount(account).catch((error) => (isUnknownHost(error) ? inAccount("") : Promise.reject(error))) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: error.message, url, unknownHost: isUnknownHost(error) };
  }
}

// showQuestion fills the form in from the view.
export function showQuestion() {
  const values = { method: "GET", ...currentView(), ...history.state };
  for (const field of [...linked, ...kept]) form.elements[field].value = values[field] ?? "";
  if (values.source_ip || values.country || values.headers || values.body) byID("question-more").open = true;
}

// suggestURL shows, for an example, the URL of a listener that is in the picture.
export function suggestURL(balancers = []) {
  const urls = balancers.flatMap((b) => b.listeners.items.map(({ endpoint }) => {
    const [, scheme, port] = /^(HTTPS?|TCP|TLS):(\d+)$/.exec(endpoint) ?? [];
    const isUsual = ["HTTP:80", "HTTPS:443"].includes(endpoint);
    return scheme && `${scheme.toLowerCase()}://${b.name}.localhost${isUsual ? "" : `:${port}`}/`;
  })).filter(Boolean);
  const example = urls.find((url) => url.startsWith("https:")) ?? urls[0] ?? "http://NAME.localhost/path";
  form.elements.url.placeholder = `Where would a request go? For example, ${example}`;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const valuesOf = (fields) => Object.fromEntries(fields.map((field) => [field, form.elements[field].value]));
  const { url, method, ...client } = valuesOf(linked);
  if (!url.trim()) return go(currentPlace());
  const previous = currentView();
  const via = hostOf(url.trim()) === hostOf(previous.url) && previous.via;
  go({ ...currentPlace(), url: url.trim(), method: method !== "GET" && method, via, ...client }, { privately: valuesOf(kept) });
});
