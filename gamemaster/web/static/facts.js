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
  const entry = ({ text, is_new }) => h("span", { class: classes({ entry: true, new: is_new }) }, text);
  const row = ([key, entries]) =>
    h(
      "tr",
      {},
      key && h("th", {}, roles.includes(key) && swatch(colours[roles.indexOf(key)]), key),
      h("td", { colspan: key ? 1 : 2 }, entries.map(entry)),
    );
  const table = ({ name, rows }) => h("div", {}, h("h3", {}, name), h("table", {}, rows.map(row)));
  return scene.tables.length > 0 && h("div", { class: "facts" }, scene.tables.map(table));
}

export const isEmpty = (scene) => [scene.boards, scene.counters, scene.tables].every((list) => list.length === 0);
