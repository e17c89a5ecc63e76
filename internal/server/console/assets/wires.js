// The lines between the cards of a diagram. They only repeat what the text says, so assistive technology skips them.

import { withAttributes } from "./dom.js";

const svg = (tag, attributes) => withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

// wire draws a diagram's lines, keeps them in place, and returns the function that stops doing so.
export function wire(diagram) {
  const links = linksOf(diagram).map((link) => ({ ...link, path: svg("path", { class: classOf(link) }) }));
  const canvas = svg("svg", { class: "wires", "aria-hidden": "true" });
  canvas.append(...links.map((link) => link.path));
  diagram.prepend(canvas);

  const place = () => {
    const origin = diagram.getBoundingClientRect();
    const courses = links.map((link) => course(link, origin)); // all reads before any write, for one layout
    links.forEach((link, i) => withAttributes(link.path, { d: courses[i], "stroke-width": 1.25 + (link.percent ?? 25) / 80 }));
  };
  place();
  const observer = new ResizeObserver(place);
  // A column can grow, and so move its cards, within a diagram that keeps its size.
  for (const part of [diagram, ...diagram.querySelectorAll(".column")]) observer.observe(part);

  for (const type of ["pointerover", "focusin"]) diagram.addEventListener(type, (event) => trace(links, event.target));
  for (const type of ["pointerleave", "focusout"]) diagram.addEventListener(type, () => trace(links, diagram));
  return () => observer.disconnect();
}

function classOf({ from, at = from, to, percent }) {
  if (percent === 0) return "unused";
  return at.closest(".share, .card").matches(".on-way") && to.matches(".on-way") ? "on-way" : "";
}

// A link leaves the edge of the element `from` at the height of `at`, and enters `to`.
function linksOf(diagram) {
  const all = (selector) => [...diagram.querySelectorAll(selector)];
  const balancer = diagram.querySelector(".balancer");
  const groups = new Map(all(".group").map((group) => [group.dataset.id, group]));
  return [
    ...all(".acl").map((acl) => ({ from: acl, to: balancer, down: true })),
    ...all(".listener").map((listener) => ({ from: balancer, at: balancer.firstChild, to: listener })),
    ...all(".share").map((share) => ({
      from: share.closest(".rule"), at: share, to: groups.get(share.dataset.to), percent: Number(share.dataset.percent),
    })).filter((link) => link.to), // a rule that is off can let a group go while it is in use
  ];
}

// course returns a link as SVG path data, with an arrowhead.
function course({ from, at, to, down }, origin) {
  const box = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return new DOMRect(x - origin.x, y - origin.y, width, height);
  };
  const middle = (element) => box(element).y + box(element).height / 2;
  if (down) return `M${box(from).x + box(from).width / 2},${box(from).bottom} V${box(to).y - 2} m-4,-5 l4,5 l4,-5`;
  const [x1, y1, x2, y2] = [box(from).right, middle(at), box(to).x - 2, middle(to.firstChild)];
  const arrow = `H${x2} m-5,-4 l5,4 l-5,4`;
  // In a narrow diagram, the listeners hang below their load balancer.
  if (x2 < x1) return `M${x2 - 16},${box(from).bottom} V${y2 - 6} q0,6 6,6 ${arrow}`;
  const bend = (x1 + x2 - 6) / 2;
  return `M${x1},${y1} C${bend},${y1} ${bend},${y2} ${x2 - 6},${y2} ${arrow}`;
}

// trace lights up the ways out of the rule, or into the group, that holds an element.
function trace(links, element) {
  const subject = element.closest(".rule, .group");
  const lit = new Set(links.filter(({ from, to }) => subject === from || subject === to).flatMap(partsOf));
  for (const part of links.flatMap(partsOf)) part.classList.toggle("lit", lit.has(part));
}

const partsOf = ({ from, path, to }) => [from, path, to];
