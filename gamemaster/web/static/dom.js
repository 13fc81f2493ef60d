// Making elements. Text only ever becomes a text node, so no name from a game or a player can be markup.

import { notify } from "./notice.js";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach(([key, text]) => element.style.setProperty(key, text));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return replace(element, children);
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Children may be nested in lists. Those that are null, undefined or false are left out. */
export function replace(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) element.append(child);
  }
  return element;
}

export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

export const panel = (title, ...children) => h("section", { class: "panel" }, title && h("h2", {}, title), children);

export const field = (label, input) => h("label", {}, h("span", {}, label), input);

export const swatch = (colour) => h("span", { class: "swatch", style: { background: colour } });

export const titled = (name) => name.replaceAll("_", " ");

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString()} ${number === 1 ? noun : plural}`;

export const withoutBrackets = (term) => term.replace(/^\((.*)\)$/, "$1");

export function heading(text, ...more) {
  document.title = `${text} · gamemaster`;
  return h("div", { class: "heading" }, h("h1", {}, text), more);
}

/** A button that stays disabled while its action runs, and reports the action's failure. */
export function action(label, attributes, run) {
  async function onclick() {
    button.disabled = true;
    await run().catch(notify);
    button.disabled = false;
  }
  const button = h("button", { type: "button", ...attributes, onclick }, label);
  return button;
}
