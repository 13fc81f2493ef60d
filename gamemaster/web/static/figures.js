// One piece, in a square of 100.

import { svg } from "./dom.js";

export function isLight(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 150;
}

const FIGURES = {
  disc: () => [
    svg("circle", { class: "solid", cx: 50, cy: 50, r: 39 }),
    svg("circle", { class: "groove", cx: 50, cy: 50, r: 30 }),
  ],
  ring: () => svg("circle", { class: "stroke", cx: 50, cy: 50, r: 25 }),
  cross: () => svg("path", { class: "stroke", d: "M28 28 72 72M72 28 28 72" }),
  token: () => svg("rect", { class: "solid", x: 11, y: 11, width: 78, height: 78, rx: 18 }),
  card: () => svg("rect", { class: "solid", x: 17, y: 6, width: 66, height: 88, rx: 8 }),
  dot: () => svg("circle", { class: "flat", cx: 50, cy: 50, r: 14 }),
  tile: () => svg("rect", { class: "flat tile", width: 100, height: 100 }),
  shade: () => svg("rect", { class: "flat shade", width: 100, height: 100 }),
  badge: () => svg("circle", { class: "solid", cx: 84, cy: 16, r: 10 }),
  glyph: () => [],
};

function caption({ figure, glyph, colour }) {
  const text = `${glyph}\uFE0E`; // Not the emoji form, which has colours of its own.
  if (figure === "glyph") return svg("text", { class: "glyph", x: 50, y: 52 }, text);
  if (figure === "shade") return svg("text", { class: "caption", x: 50, y: 12 }, text);
  const size = Math.min(figure === "card" ? 38 : 44, 92 / [...glyph].length);
  return svg("text", { x: 50, y: 52, "font-size": size, fill: isLight(colour) ? "#23262e" : "#fff" }, text);
}

export function figure(look) {
  const outline = look.path ? svg("path", { class: "solid", d: look.path }) : FIGURES[look.figure]();
  const tone = isLight(look.colour) ? "light" : "dark";
  return svg("g", { class: `figure ${tone}`, color: look.colour }, outline, look.glyph && caption(look));
}
