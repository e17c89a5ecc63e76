// How numbers, names and long values are written.

import { el, folded } from "./dom.js";

export const number = (n) => n.toLocaleString("en");

export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

// more tells of what a list leaves out, if anything.
export const more = (n, noun) => n > 0 && el("p.more", `and ${count(n, `more ${noun}`)}`);

// percent has as many decimals as it takes for a small share not to read as 0, nor the rest as 100.
export function percent(share) {
  const margin = Math.min(share, 100 - share);
  const decimals = margin > 0 ? Math.min(Math.max(1, 1 - Math.floor(Math.log10(margin))), 12) : 0;
  return `${share.toLocaleString("en", { maximumFractionDigits: decimals })}%`;
}

// name may break where a word of it ends, so that it need not break within one. A search can mark it.
export const name = (text) =>
  el("span.name", text.split(/(?<=[._/:])|(?<=[a-z])(?=[A-Z])/).flatMap((word, i) => (i > 0 ? [el("wbr"), word] : word)));

// abridge drops the middle of a long text, since texts that start alike tend to differ at their end.
export function abridge(text, limit) {
  if (text.length <= limit) return text;
  const ends = `${text.slice(0, limit * 0.6)} … ${text.slice(-limit * 0.4)}`;
  return ends.replace(/\p{Surrogate}/gu, ""); // the half of an emoji that was cut
}

// long abridges a text until the reader asks for all of it.
export const long = (text, limit) => (text.length > limit ? folded("span", abridge(text, limit), "Show all", () => text) : text);

const context = 24;

// contrast returns two texts with the stretch in which they differ marked, and less of what they have in common.
export function contrast(...texts) {
  const [a, b] = texts.map((text) => [...text]);
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [a, b].map((letters) => {
    const part = (from, to) => letters.slice(Math.max(from, 0), to).join("");
    const stop = letters.length - end;
    const marked = (margin) => [part(start - margin, start), el("mark", long(part(start, stop), 400)), part(stop, stop + margin)];
    if (Math.max(start, end) <= context) return marked(context);
    return folded("span", [start > context && "…", marked(context), end > context && "…"], "Show all", () => marked(Infinity));
  });
}

// JSON has bytes in base64. Those that a user gave as text are a WAF statement's SearchString, and ACM's files in PEM.
const isBlob = (member, value) => typeof value === "string" && (member === "SearchString" || value.startsWith(btoa("-----BEGIN C")));

// json writes a value, which is that of the member named, with its blobs as the text that the user gave.
export const json = (value, member = "", indent = 0) =>
  JSON.stringify(value, (key, v) => (isBlob(key || member, v) ? fromBase64(v) : v), indent);

function fromBase64(encoded) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0)));
  } catch {
    return { base64: encoded }; // as a fixture has bytes that are no text
  }
}
