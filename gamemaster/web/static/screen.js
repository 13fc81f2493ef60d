// Painting the screen of a video game. ggp/boards/scene.py describes it.

import { h, svg } from "./dom.js";
import { figure } from "./figures.js";

const LARGEST_CELL = 64;

export function screenPicture({ screen: { columns, rows, sprites }, looks }) {
  const attributes = {
    class: "board screen",
    viewBox: `0 0 ${100 * columns} ${100 * rows}`,
    role: "img",
    "aria-label": "The level",
    style: { "--ratio": columns / rows, "--widest": `${columns * LARGEST_CELL}px` },
  };
  const size = { width: 100 * columns, height: 100 * rows };
  const painted = sprites.map((each) => sprite(each, looks));
  // The inner picture cuts off what reaches over the edge.
  return svg("svg", attributes, svg("svg", size, svg("rect", { class: "square", ...size }), painted));
}

function sprite([number, x, y, length, size, angle, health], looks) {
  const look = looks[number];
  const body =
    look.figure === "tile"
      ? svg("rect", { class: "row", width: 100 * length, height: 100, fill: look.colour })
      : svg("g", { transform: `translate(50 50) scale(${size}) translate(-50 -50)` }, figure(look));
  return svg(
    "g",
    { transform: `translate(${100 * x} ${100 * y})`, "data-sprite": look.name },
    svg("title", {}, look.name),
    body,
    health !== null && svg("path", { class: "full-health", d: "M10 6h80" }),
    health !== null && svg("path", { class: "health", d: `M10 6h${80 * health}` }),
    angle !== null && svg("path", { class: "nose", d: "M82 36 100 50 82 64z", transform: `rotate(${angle} 50 50)` }),
  );
}

/** It has all that may appear in the level, so that nothing moves while a person plays. */
export function screenLegend({ looks }) {
  const entry = (look) => h("li", {}, svg("svg", { viewBox: "0 0 100 100" }, figure(look)), look.name);
  return h("ul", { class: "legend" }, looks.toReversed().map(entry));
}
