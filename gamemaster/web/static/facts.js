// The facts that are on no board.

import { classes, h, swatch } from "./dom.js";

const MOST_SEEDS = 20;

export const counter = ({ name, value, is_new }) =>
  h("span", { class: classes({ counter: true, new: is_new }) }, name, value && h("b", {}, value));

/** Those of no role; with `roles`, all of them. */
export function counters(scene, roles = null) {
  const named = (each) => (each.role === null ? each : { ...each, name: `${each.name} ${roles[each.role]}` });
  const shown = scene.counters.filter((each) => roles || each.role === null).map(named);
  return shown.length > 0 && h("div", { class: "counters" }, shown.map(counter));
}

export function tables(scene, roles, colours) {
  const colourOf = (role) => colours[roles.indexOf(role)] ?? "";
  const named = (text) => [roles.includes(text) && swatch(colourOf(text)), text];
  const entry = ({ text, is_new }) => h("span", { class: classes({ entry: true, new: is_new }) }, named(text));
  const row = ([key, entries]) => h("div", {}, key && h("dt", {}, named(key)), h("dd", {}, entries.map(entry)));
  const arrangement = (rows) => (rows.every(([key, entries]) => key && entries.length === 1) ? "pairs" : "lines");
  const list = (rows) => h("dl", { class: arrangement(rows) }, rows.map(row));
  const table = ({ name, rows, has_counts, ring }) =>
    h(
      "div",
      { class: has_counts && "counts" },
      h("h3", {}, name),
      has_counts ? pits(rows, ring, colourOf) : list(rows),
    );
  return scene.tables.length > 0 && h("div", { class: "facts" }, scene.tables.map(table));
}

/** An entry is a count, such as `4` or `s4`, and then the role that the things belong to, if they have one. */
function pits(rows, ring, colourOf) {
  const seeds = ([count, role]) =>
    Array.from({ length: Math.min(Number(count) || 0, MOST_SEEDS) }, () =>
      h("i", { style: { "--seed": colourOf(role) } }),
    );
  const pit = ([place, entries]) => {
    const heaps = entries
      .map(({ text }) => text.replace(/^\D*(?=\d)/, "").split(" "))
      .filter(([count]) => count !== "0");
    const said = heaps.map((heap) => heap.join(" ")).join(", ") || "0";
    const within = [1, 2].filter((row) => ring[row - 1]?.includes(place));
    const style = within.length > 0 && {
      "grid-area": `${within[0]} / ${ring[within[0] - 1].indexOf(place) + 1} / span ${within.length}`,
    };
    const kind = classes({ pit: true, store: within.length === 2, new: entries.some(({ is_new }) => is_new) });
    return h(
      "button",
      { type: "button", class: kind, style, disabled: true, "data-place": place, "aria-label": `${place}: ${said}` },
      h("span", { class: "seeds" }, heaps.flatMap(seeds).slice(0, MOST_SEEDS)),
      h("b", {}, said),
      h("small", {}, place),
    );
  };
  return h("div", { class: classes({ pits: true, ring: ring.length > 0 }) }, rows.map(pit));
}

export const isEmpty = ({ boards, counters, tables, notes }) =>
  [boards, counters, tables, notes].every((list) => list.length === 0);
