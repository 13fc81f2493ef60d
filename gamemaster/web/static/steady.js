// Redrawing a part of a page in place, so that focus and scroll are kept and nothing moves under the pointer.

import { h } from "./dom.js";

let pointed = null;
addEventListener("pointerover", (event) => (pointed = event.pointerType === "mouse" ? event.target : null), true);
addEventListener("pointerout", () => (pointed = null), true);

/** Children with a `data-key` are matched by it. A `data-list` keeps its rows and their order while it is pointed at. */
export class Steady {
  #draw = () => [];

  constructor(attributes = {}) {
    this.attributes = attributes;
    this.element = h("div", attributes);
    const release = () => this.element.querySelector("[data-held]:not(:hover)") && this.show(this.#draw);
    this.element.addEventListener("pointerout", () => setTimeout(release));
  }

  /** `draw` gives the children, which must have no listeners. With `isAsked`, the user waits for the change. */
  show(draw, { isAsked = false } = {}) {
    this.#draw = draw;
    const [anchor, focused] = [isAsked ? null : pointed, document.activeElement];
    const top = anchor?.getBoundingClientRect().top;
    morph(this.element, h("div", this.attributes, draw()), anchor);
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    if (anchor?.isConnected) scrollAlong(anchor.getBoundingClientRect().top - top);
  }
}

/** A short page is first made long enough. */
function scrollAlong(pixels) {
  if (pixels > 0) document.querySelector("main > div").style.minHeight = `${scrollY + pixels + innerHeight}px`;
  if (pixels !== 0) scrollBy(0, pixels);
}

function morph(old, fresh, anchor) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  copyAttributes(old, fresh);
  const [before, after] = [keyed(old), keyed(fresh)];
  const rows = [...after].map(([key, node]) => (before.has(key) ? morph(before.get(key), node, anchor) : node));
  if (rows.length === before.size && rows.every((row, place) => row === old.childNodes[place])) return old;
  const gone = [...before.values()].filter((row) => !rows.includes(row));
  if ("list" in old.dataset && (old.contains(anchor) || gone.some((row) => row.contains(document.activeElement)))) {
    old.dataset.held = "";
    return old;
  }
  gone.forEach((row) => row.remove());
  rows.forEach((row, place) => row === old.childNodes[place] || old.insertBefore(row, old.childNodes[place] ?? null));
  return old;
}

function keyed(parent) {
  let unkeyed = 0;
  return new Map([...parent.childNodes].map((node) => [`${node.nodeName} ${node.dataset?.key ?? unkeyed++}`, node]));
}

/** Whether `details` are open is up to the user. The security policy lets a style be set only through the object. */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames())
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}
