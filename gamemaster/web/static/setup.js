// Choosing seats, opponents and a difficulty for one game.

import { address } from "./address.js";
import { action, h, heading, panel, replace, swatch, titled } from "./dom.js";
import { notify } from "./notice.js";
import { problemList } from "./problems.js";
import { isRunning } from "./results.js";
import { drawScene } from "./scene.js";
import { Task } from "./task.js";

const HUMAN = "human";
const DIFFICULTIES = {
  easy: "20 playouts a move",
  medium: "1,000 playouts a move",
  hard: "1 second a move",
  expert: "5 seconds a move",
};

const NOT_KEPT = "An upload is not saved. It is kept until you remove it or the server stops.";
const ONE_PERSON = "Two people cannot share one page in a game with hidden information.";
const TOO_MANY = 429;

/** What was last chosen for each game. Its levels share that. */
const chosen = new Map();

export async function startMatch(api, setup) {
  const { id } = await api.post("matches", setup).catch(async (failure) => {
    if (failure.status !== TOO_MANY || !(await stopOldest(api, failure.message))) throw failure;
    return api.post("matches", setup);
  });
  location.hash = address("match", id);
}

async function stopOldest(api, reason) {
  const oldest = (await api.get("records", { result: "live" })).matches.findLast((match) => match.is_hosted);
  if (!oldest || !confirm(`${reason}. Stop the oldest, a match of ${titled(oldest.game)}?`)) return false;
  await api.post(`matches/${oldest.id}/stop`);
  while (isRunning(await api.get(`matches/${oldest.id}`))) await api.sleep(100);
  return true;
}

export async function setupPage(root, api, id) {
  const game = await api.get(`games/${id}`);
  // Warnings come below the form, where they push nothing away.
  const problems = h("div", { class: "problems" }, problemList(game.problems));
  const keeping = game.origin === "upload" && h("p", { class: "quiet" }, NOT_KEPT);
  const rules = game.about && panel("Rules", h("p", {}, game.about));
  const remove = async () => {
    await api.post(`games/${id}/remove`);
    location.hash = address();
  };
  const tools = game.origin === "upload" && h("div", { class: "tools" }, action("Remove", {}, remove));
  replace(
    root,
    heading(titled(game.name), h("p", {}, game.summary), tools),
    h(
      "div",
      { class: "arena setup" },
      h("div", { class: "stage" }, h("div", { class: "scene" }, drawScene({ scene: game.scene }, game).parts)),
      h("div", { class: "side" }, form(api, game), problems, keeping, rules, playtest(api, game)),
    ),
  );
  if (["upload", "folder"].includes(game.origin)) addProblemsOfPlay(api, game, root).catch(notify);
}

async function addProblemsOfPlay(api, game, root) {
  const known = new Set(game.problems.map(({ heading }) => heading));
  const found = h("div", { class: "checked" }, h("p", { class: "quiet" }, "Checking the rules by random play…"));
  root.querySelector(".problems").after(found);
  const problems = (await api.get(`games/${game.id}/check`)).problems.filter(({ heading }) => !known.has(heading));
  replace(found, problems.length ? problemList(problems) : h("p", { class: "quiet" }, "Random play shows no fault."));
}

function form(api, game) {
  const family = game.levels[0] ?? game.id;
  const first = chosen.get(family) ?? { players: [HUMAN], level: "medium" };
  const option = (name) =>
    h("option", { value: name, title: game.opponents[name]?.description }, name === HUMAN ? "You" : name);
  const seats = game.seats.map((_, place) => {
    const names = [HUMAN, ...Object.keys(game.opponents)];
    const select = h("select", { name: `seat-${place}`, onchange: update }, names.map(option));
    select.value = names.includes(first.players[place]) ? first.players[place] : names[1];
    return select;
  });
  const descriptions = seats.map(() => h("small"));
  const players = () => seats.map((select) => select.value);
  const radio = (value) =>
    h("input", { type: "radio", name: "level", value, checked: value === first.level, onchange: update });
  const levels = game.difficulties.map((value) => h("label", {}, radio(value), value));
  const level = () => difficulty.querySelector(":checked").value;
  const effort = h("p", { class: "quiet" });
  const difficulty = h("fieldset", {}, h("legend", {}, "Difficulty"), h("div", { class: "segments" }, levels), effort);
  const objection = h("p", { class: "problem", role: "alert" }, ONE_PERSON);
  const start = action("Play", { class: "primary" }, () =>
    startMatch(api, { game: game.id, players: players(), level: level() }),
  );

  function update() {
    chosen.set(family, { players: players(), level: level() });
    start.textContent = players().includes(HUMAN) ? "Play" : "Watch";
    start.disabled = game.is_hidden && players().filter((name) => name === HUMAN).length > 1;
    objection.hidden = !start.disabled;
    difficulty.hidden = game.is_video || !players().some((name) => game.opponents[name]?.searches);
    effort.textContent = DIFFICULTIES[level()] ?? "";
    players().forEach((name, place) => (descriptions[place].textContent = game.opponents[name]?.description ?? ""));
  }

  function rotate() {
    players().forEach((name, place) => (seats[(place + 1) % seats.length].value = name));
    update();
  }

  update();
  const role = (seat) => h("span", {}, swatch(game.colours[seat]), game.roles[seat]);
  return panel(
    "New match",
    game.levels.length > 1 && mapLinks(game),
    game.seats.map((seat, place) => h("label", { class: "seat" }, role(seat), seats[place], descriptions[place])),
    seats.length > 1 && h("button", { type: "button", class: "link", onclick: rotate }, "Swap seats"),
    difficulty,
    game.is_hidden &&
      h("p", { class: "quiet" }, "This game has hidden information. You will see only what your role can know."),
    game.is_video && h("p", { class: "quiet" }, "You play in real time, from the keyboard. A program has 40 ms a move."),
    objection,
    start,
  );
}

function playtest(api, game) {
  const path = `games/${game.id}/playtest`;
  const found = h("div", { class: "stack" }, h("p", { class: "quiet" }, "Self-play shows balance, length and skill."));
  const options = [h("option", { value: 60 }, "A minute"), h("option", { value: 10 }, "Ten seconds")];
  const time = h("select", { "aria-label": "Time for the playtest" }, options);
  const show = ({ summary }) => {
    const link = h("a", { href: `/api/${path}/page`, target: "_blank" }, "The whole report");
    replace(found, [...summary, link].map((text) => h("p", {}, text)));
  };
  const settings = () => ({ seconds: Number(time.value) });
  const task = new Task(api, path, "Test the game", "Let equal players play it", show, settings);
  task.resume();
  return panel(["Playtest", task.element], time, found);
}

function mapLinks(game) {
  const current = game.levels.includes(game.id) ? game.id : game.levels[0];
  const first = game.is_video ? 0 : 1; // As in the names of their files.
  const link = (id, number) =>
    h("a", { href: address("game", id), "aria-current": id === current && "page" }, String(first + number));
  return h("fieldset", {}, h("legend", {}, "Level"), h("div", { class: "segments" }, game.levels.map(link)));
}
