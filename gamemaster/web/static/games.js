// The list of games, and uploading one.

import { address } from "./address.js";
import { BoardPicture } from "./board.js";
import { h, heading, replace, titled } from "./dom.js";
import { counters } from "./facts.js";
import { notify } from "./notice.js";
import { Refusals } from "./problems.js";
import { tag } from "./rows.js";
import { screenPicture } from "./screen.js";

const ORIGINS = { upload: "uploaded", folder: "in the folder" };

export async function gamesPage(root, api) {
  const { games } = await api.get("games");
  const running = h("div", { class: "running" });
  const refusals = new Refusals();

  /** A video game comes as two files, in either order. */
  async function upload([file, other, ...more]) {
    await refusals.attempt(async () => {
      if (more.length) throw new Error("Choose one file, or the rules of a video game and one of its levels.");
      const query = { name: file.name, rules_name: other?.name ?? "", rules_bytes: other?.size ?? 0 };
      const { id } = await api.upload("games", new Blob([other ?? "", file]), query);
      location.hash = address("game", id);
    });
    input.value = "";
  }

  const input = h("input", { type: "file", id: "rulesheet", multiple: true, onchange: () => upload(input.files) });
  const cards = games.map(card);
  replace(
    root,
    heading("Games", h("label", { class: "button file" }, "Upload a rulesheet", input)),
    refusals.element,
    running,
    h("div", { class: "gallery" }, cards),
  );
  onDrop(api, upload);
  api.get("records", { result: "live" }).then(({ matches }) => replace(running, matches.map(shortcut)), notify);
  illustrateAll(api, games, cards).catch(notify);
}

const shortcut = ({ id, game, players }) =>
  h("a", { class: "button", href: address("match", id) }, tag("live"), ` ${titled(game)}: ${players.join(", ")}`);

function card(game) {
  return h(
    "a",
    { class: "card", href: address("game", game.id) },
    h("div", { class: "picture" }),
    h("h2", {}, titled(game.name)),
    h("p", { class: "tags" }, ORIGINS[game.origin] ?? ""),
    h("p", {}, game.summary),
  );
}

/** One game after another, as each takes the server a little random play. */
async function illustrateAll(api, games, cards) {
  for (const [number, game] of games.entries()) await illustrate(api, game, cards[number]);
}

async function illustrate(api, game, element) {
  const tags = element.querySelector(".tags");
  try {
    const { picture, roles, seats, levels, is_hidden, is_video } = await api.get(`games/${game.id}`);
    replace(element.querySelector(".picture"), drawing(picture, roles));
    const traits = [
      seats.length === 1 ? "1 player" : `${seats.length} players`,
      is_video && "video game",
      is_hidden && "hidden information",
      levels.length > 1 && `${levels.length} levels`,
    ];
    tags.textContent = [...traits, tags.textContent].filter(Boolean).join(" · ");
  } catch (failure) {
    if (failure.name === "AbortError") throw failure;
    tags.textContent = "cannot be played";
  }
}

function drawing(scene, roles) {
  if (scene.screen) return screenPicture(scene);
  return scene.boards.length ? new BoardPicture(scene, { isSmall: true }).element : counters(scene, roles);
}

function onDrop({ signal }, take) {
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  const drop = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) take(event.dataTransfer.files);
  };
  addEventListener("drop", drop, { signal });
}
