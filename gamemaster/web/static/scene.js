// All of one scene: its boards, its other facts, and what is said about it in words.

import { BoardPicture, legend } from "./board.js";
import { h } from "./dom.js";
import { counters, isEmpty, tables } from "./facts.js";
import { screenLegend, screenPicture } from "./screen.js";

/** Returns the `picture` of the boards, if there are any, and the `parts` to show. With `hasCards`, the counters of
 * the roles are left to the players' cards. */
export function drawScene(
  { scene, line = [], told = null, is_partial },
  { roles, colours },
  { hasCards = false } = {},
) {
  const picture = scene.boards.length ? new BoardPicture(scene, { line }) : null;
  const parts = [
    told && h("p", { class: "sight" }, told.join(" ")),
    picture && [picture.element, legend(scene)],
    scene.screen && [screenPicture(scene), screenLegend(scene)],
    scene.notes.length > 0 && h("p", { class: "said" }, scene.notes.join(" ")),
    counters(scene, hasCards ? null : roles),
    tables(scene, roles, colours),
    isEmpty(scene) && h("p", { class: "quiet" }, told ? "You are sure of no fact." : "No fact is true here."),
    is_partial && h("p", { class: "quiet" }, "This much is certain. More may follow from what you have seen."),
  ];
  return { picture, parts };
}
