// The list of games, and uploading one.

import { BoardPicture } from "./board.js";
import { h, heading, notify, replace, titled } from "./dom.js";
import { counters } from "./facts.js";
import { isRunning } from "./players.js";

const ORIGINS = { upload: "uploaded", folder: "in the folder" };

export async function gamesPage(root, api) {
  const { games } = await api.get("games");
  const running = h("div", { class: "running" });
  const problem = h("pre", { class: "problem", role: "alert", hidden: true });

  async function upload(file) {
    try {
      location.hash = `#/game/${(await api.upload("games", file)).id}`;
    } catch (failure) {
      Object.assign(problem, { textContent: failure.message, hidden: false });
    }
    input.value = "";
  }

  const input = h("input", { type: "file", id: "rulesheet", onchange: () => upload(input.files[0]) });
  const cards = games.map(card);
  replace(
    root,
    heading("Games", h("label", { class: "button file" }, "Upload a rulesheet", input)),
    problem,
    running,
    h("div", { class: "gallery" }, cards),
  );
  onDrop(api, upload);
  api.get("records").then(({ matches }) => replace(running, matches.filter(isRunning).map(shortcut)), notify);
  for (const [number, game] of games.entries()) await illustrate(api, game, cards[number]);
}

const shortcut = (match) =>
  h(
    "a",
    { class: "button", href: `#/match/${match.id}` },
    h("span", { class: "tag live" }, "live"),
    ` ${titled(match.game)}: ${match.players.join(", ")}`,
  );

function card(game) {
  return h(
    "a",
    { class: "card", href: `#/game/${game.id}` },
    h("div", { class: "picture" }),
    h("h2", {}, titled(game.name)),
    h("p", { class: "tags" }, ORIGINS[game.origin] ?? ""),
    h("p", {}, game.summary),
  );
}

/** One game after another, as each takes the server a little random play. */
async function illustrate(api, game, element) {
  const tags = element.querySelector(".tags");
  try {
    const { picture, roles, seats, levels, is_hidden } = await api.get(`games/${game.id}`);
    const drawing = picture.boards.length
      ? new BoardPicture(picture, { isSmall: true }).element
      : counters(picture, roles);
    replace(element.querySelector(".picture"), drawing);
    const traits = [
      seats.length === 1 ? "1 player" : `${seats.length} players`,
      is_hidden && "hidden information",
      levels.length && `${levels.length} levels`,
    ];
    tags.textContent = [...traits, tags.textContent].filter(Boolean).join(" · ");
  } catch (failure) {
    if (failure.name === "AbortError") throw failure;
    tags.textContent = "cannot be played";
  }
}

function onDrop({ signal }, take) {
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  const drop = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
  };
  addEventListener("drop", drop, { signal });
}
