// Every node of the page is made here, and a string only ever becomes a text node.

export const byID = (id) => document.getElementById(id);

// A character that turns the direction of writing is spelt out. It would hide itself, and garble the text after it.
const visible = (text) => text.replace(/\p{Bidi_Control}/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

// Children may be nested in arrays, and empty ones are left out.
const nodes = (...children) => children.flat(Infinity).filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child));

// el("span.chip.bad", ...children) makes an element.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

export function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// fill replaces a container's children. The focus moves to the new element that has the same data-key.
export function fill(container, ...children) {
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren(...nodes(children));
  if (key) container.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function button(label, action) {
  const element = withAttributes(el("button.plain", label), { type: "button" });
  element.addEventListener("click", action);
  return element;
}

// folded shows the brief form of something, and a button that puts the result of whole() in its place.
export function folded(selector, brief, label, whole) {
  const element = el(selector, brief, " ", button(label, () => element.replaceWith(...nodes(whole()))));
  return element;
}

// ifChanged wraps a function of JSON data, so that a poll which brings nothing new leaves selections and focus alone.
export function ifChanged(show) {
  let shown;
  return (data) => {
    const latest = JSON.stringify(data);
    if (latest !== shown) show(data);
    shown = latest;
  };
}
