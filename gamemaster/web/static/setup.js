// Choosing seats, opponents and a difficulty for one game.

import { BoardPicture, legend } from "./board.js";
import { action, h, heading, panel, replace, swatch, titled } from "./dom.js";
import { counters, isEmpty, tables } from "./facts.js";
import { isRunning } from "./players.js";

const HUMAN = "human";
const DIFFICULTIES = {
  easy: "20 playouts a move",
  medium: "1,000 playouts a move",
  hard: "1 second a move",
  expert: "5 seconds a move",
};

const TOO_MANY = 429;

export async function startMatch(api, setup) {
  const { id } = await api.post("matches", setup).catch(async (failure) => {
    if (failure.status !== TOO_MANY || !(await stopOldest(api, failure.message))) throw failure;
    return api.post("matches", setup);
  });
  location.hash = `#/match/${id}`;
}

async function stopOldest(api, reason) {
  const oldest = (await api.get("records")).matches.findLast((match) => match.is_hosted && isRunning(match));
  if (!oldest || !confirm(`${reason}. Stop the oldest, a match of ${titled(oldest.game)}?`)) return false;
  await api.post(`matches/${oldest.id}/stop`);
  while (isRunning(await api.get(`matches/${oldest.id}`))) await api.sleep(100);
  return true;
}

export async function setupPage(root, api, id) {
  const game = await api.get(`games/${id}`);
  const { scene, roles, colours } = game;
  const board = scene.boards.length > 0 && [new BoardPicture(scene).element, legend(scene)];
  const warnings = game.warnings.length > 0 && h("pre", { class: "problem mild" }, game.warnings.join("\n"));
  const facts = isEmpty(scene)
    ? h("p", { class: "quiet" }, "No fact is true at the start.")
    : tables(scene, roles, colours);
  replace(
    root,
    heading(titled(game.name), h("p", {}, game.summary)),
    h(
      "div",
      { class: "arena setup" },
      h("div", { class: "stage" }, h("div", { class: "scene" }, board, counters(scene, roles), facts)),
      h("div", { class: "side" }, form(api, game), warnings),
    ),
  );
}

function form(api, game) {
  const option = (name) => h("option", { value: name }, name === HUMAN ? "You" : name);
  const seats = game.seats.map((seat, place) => {
    const select = h(
      "select",
      { name: `seat-${place}`, onchange: update },
      [HUMAN, ...Object.keys(game.opponents)].map(option),
    );
    select.selectedIndex = Math.min(place, 1);
    return select;
  });
  const players = () => seats.map((select) => select.value);
  const levels = game.difficulties.map((level) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "level", value: level, checked: level === "medium", onchange: update }),
      level,
    ),
  );
  const level = () => difficulty.querySelector(":checked").value;
  const effort = h("p", { class: "quiet" });
  const difficulty = h("fieldset", {}, h("legend", {}, "Difficulty"), h("div", { class: "segments" }, levels), effort);
  const start = action("Play", { class: "primary" }, () =>
    startMatch(api, { game: game.id, players: players(), level: level() }),
  );

  function update() {
    start.textContent = players().includes(HUMAN) ? "Play" : "Watch";
    difficulty.hidden = !players().some((name) => game.opponents[name]);
    effort.textContent = DIFFICULTIES[level()] ?? "";
  }

  function rotate() {
    players().forEach((name, place) => (seats[(place + 1) % seats.length].value = name));
  }

  update();
  const row = (seat, place) =>
    h("label", { class: "seat" }, h("span", {}, swatch(game.colours[seat]), game.roles[seat]), seats[place]);
  return panel(
    "New match",
    game.levels.length > 0 && mapLinks(game),
    game.seats.map(row),
    seats.length > 1 && h("button", { type: "button", class: "link", onclick: rotate }, "Swap seats"),
    difficulty,
    game.is_hidden &&
      h("p", { class: "quiet" }, "This game has hidden information. You will see only what your role sees."),
    start,
  );
}

function mapLinks(game) {
  const current = game.levels.includes(game.id) ? game.id : game.levels[0];
  const link = (id, number) =>
    h("a", { href: `#/game/${id}`, "aria-current": id === current && "page" }, String(number + 1));
  return h("fieldset", {}, h("legend", {}, "Level"), h("div", { class: "segments" }, game.levels.map(link)));
}
