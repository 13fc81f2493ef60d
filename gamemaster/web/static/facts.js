// The facts that are on no board.

import { classes, h, swatch } from "./dom.js";

export const counter = ({ name, value, is_new }) =>
  h("span", { class: classes({ counter: true, new: is_new }) }, name, value && h("b", {}, value));

/** Those of no role; with `roles`, all of them. */
export function counters(scene, roles = null) {
  const named = (each) => (each.role === null ? each : { ...each, name: `${each.name} ${roles[each.role]}` });
  const shown = scene.counters.filter((each) => roles || each.role === null).map(named);
  return shown.length > 0 && h("div", { class: "counters" }, shown.map(counter));
}

export function tables(scene, roles, colours) {
  const named = (text) => [roles.includes(text) && swatch(colours[roles.indexOf(text)]), text];
  const entry = ({ text, is_new }) => h("span", { class: classes({ entry: true, new: is_new }) }, named(text));
  const row = ([key, entries]) => h("div", {}, key && h("dt", {}, named(key)), h("dd", {}, entries.map(entry)));
  const arrangement = (rows) => (rows.every(([key, entries]) => key && entries.length === 1) ? "pairs" : "lines");
  const table = ({ name, rows }) =>
    h("div", {}, h("h3", {}, name), h("dl", { class: arrangement(rows) }, rows.map(row)));
  return scene.tables.length > 0 && h("div", { class: "facts" }, scene.tables.map(table));
}

export const isEmpty = (scene) => [scene.boards, scene.counters, scene.tables].every((list) => list.length === 0);
