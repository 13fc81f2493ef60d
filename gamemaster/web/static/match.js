// One match: replayed, followed as it runs, or played.

import { BoardPicture, legend } from "./board.js";
import { action, h, heading, notify, panel, replace, titled, withoutBrackets } from "./dom.js";
import { counters, isEmpty, tables } from "./facts.js";
import { MoveList } from "./movelist.js";
import { Outlook } from "./outlook.js";
import { Picker } from "./picker.js";
import { isRunning, playerCards, statusLine } from "./players.js";
import { startMatch } from "./setup.js";
import { Timeline } from "./timeline.js";

const KEYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", " ": "space" };
const KEY_SIGNS = { up: "↑", down: "↓", left: "←", right: "→", space: "Space" };
const MOST_LISTED_MOVES = 400;

export async function matchPage(root, api, id) {
  let match = await api.get(`matches/${id}`);
  const view = new MatchView(root, api, `matches/${id}`, match);
  while (isRunning(match)) {
    try {
      const { revision } = match;
      match = await api.get(`matches/${id}`, { after: revision });
      if (match.revision !== revision) view.update(match);
    } catch (failure) {
      if (failure.status) throw failure;
      notify(failure);
      await api.sleep(2000);
    }
  }
}

class MatchView {
  #frames = new Map();
  #shown = { step: null, picture: null };
  #picker = null;
  #answered = null;

  constructor(root, api, path, match) {
    Object.assign(this, { api, path });
    this.timeline = new Timeline(() => this.#show().catch(notify));
    this.moveList = new MoveList((step) => this.timeline.seek(step));
    this.outlook = new Outlook(
      (step) => this.timeline.seek(step),
      () => api.post(`${path}/analysis`),
      (mistakes) => this.moveList.mark(mistakes),
    );
    const part = (name, attributes) => h("div", { class: name, ...attributes });
    this.parts = Object.fromEntries(
      ["tools", "scene", "players", "choices", "advice", "notes"].map((name) => [name, part(name)]),
    );
    this.status = part("status", { role: "status" });
    const { tools, scene, players, choices, advice, notes } = this.parts;
    const outlook = this.outlook.element;
    const clocks =
      match.playclock && !match.humans?.length
        ? `Start clock ${match.startclock} s · play clock ${match.playclock} s`
        : "";
    replace(
      root,
      heading(titled(match.game), h("p", {}, clocks), tools),
      h(
        "div",
        { class: "arena" },
        h("div", { class: "stage" }, this.status, scene, this.timeline.element),
        h("div", { class: "side" }, players, choices, advice, outlook, panel("Moves", this.moveList.element), notes),
      ),
    );
    addEventListener("keydown", (event) => this.#onKey(event), { signal: api.signal });
    api.signal.addEventListener("abort", () => this.timeline.stop());
    this.update(match);
  }

  update(match) {
    if (match.viewer !== this.match?.viewer) this.#frames.clear();
    if (match.status !== this.match?.status) replace(this.parts.tools, this.#tools(match));
    this.match = match;
    replace(
      this.parts.notes,
      match.warnings.length > 0 && h("pre", { class: "problem mild" }, match.warnings.join("\n")),
    );
    this.timeline.update(match);
  }

  /** The question for a person, if it is about the step on show and has not been answered. */
  get #prompt() {
    const { prompt } = this.match;
    return prompt && prompt.step === this.#shown.step && prompt !== this.#answered ? prompt : null;
  }

  #tools(match) {
    if (isRunning(match)) {
      return [
        h("span", { class: "tag live" }, "live"),
        match.is_hosted && action("Stop", {}, () => this.api.post(`${this.path}/stop`)),
      ];
    }
    return [
      match.is_hosted && action("Play again", { class: "primary" }, () => startMatch(this.api, match.setup)),
      h("a", { class: "button", href: `/api/${this.path}/record`, download: true }, "Download"),
    ];
  }

  #frame(step) {
    if (!this.#frames.has(step)) {
      const frame = this.api.get(`${this.path}/frames/${step}`);
      frame.catch(() => this.#frames.delete(step));
      this.#frames.set(step, frame);
    }
    return this.#frames.get(step);
  }

  async #show() {
    const { match, parts } = this;
    const { step } = this.timeline;
    const frame = await this.#frame(step);
    if (step !== this.timeline.step || match !== this.match) return;
    if (step < match.steps) this.#frame(step + 1);
    if (frame !== this.#shown.frame) this.#paint(step, frame);
    this.status.textContent = statusLine(match, step, frame);
    this.status.classList.toggle("final", step === match.steps && !isRunning(match));
    replace(parts.players, playerCards(match, step, frame));
    this.outlook.show(match, step);
    this.#offerMoves();
    this.moveList.show(match, step);
  }

  #paint(step, frame) {
    const [{ scene }, { match }, earlier] = [frame, this, this.#shown];
    const picture = scene.boards.length ? new BoardPicture(scene) : null;
    const seen = match.viewer === null ? null : (match.percepts[step - 1]?.[match.viewer] ?? []);
    replace(
      this.parts.scene,
      picture && [picture.element, legend(scene)],
      counters(scene),
      tables(scene, match.roles, match.colours),
      seen &&
        h(
          "p",
          { class: "sight" },
          seen.length ? `You see: ${seen.map(withoutBrackets).join(", ")}` : "You have seen nothing new.",
        ),
      !seen && isEmpty(scene) && h("p", { class: "quiet" }, "No fact is true here."),
    );
    if (picture && earlier.picture && Math.abs(step - earlier.step) === 1) picture.animateFrom(earlier.picture);
    this.#shown = { step, frame, picture };
    this.parts.scene.dataset.step = step;
    replace(this.parts.advice);
  }

  #offerMoves() {
    const [prompt, { picture, frame }] = [this.#prompt, this.#shown];
    this.#picker?.menu.remove();
    if (picture) replace(picture.overlay);
    this.#picker = prompt && picture && new Picker(picture, prompt.choices, (move) => this.#play(move));
    if (this.#picker) picture.element.after(this.#picker.menu);
    const seat = prompt?.seat ?? frame.choosers.find((each) => this.match.roles[each] !== "random");
    const canAdvise = this.match.has_hints && seat !== undefined && (prompt || !isRunning(this.match));
    this.hintButton =
      canAdvise &&
      action(prompt ? "Hint" : "Best moves here", { title: "Search for a second (H)" }, () => this.#advise(seat));
    if (prompt) replace(this.parts.choices, panel(["Legal moves", this.hintButton], this.#legalMoves(prompt.choices)));
    else if (this.match.humans?.length && isRunning(this.match))
      this.parts.choices.firstChild?.setAttribute("inert", "");
    else replace(this.parts.choices, this.hintButton);
  }

  #legalMoves(choices) {
    const list = h("div", { class: "legal" });
    const button = (choice) =>
      this.#moveButton(choice, {}, withoutBrackets(choice.move), choice.key && h("kbd", {}, KEY_SIGNS[choice.key]));
    const narrow = (text) => {
      const found = choices.filter(({ move }) => move.includes(text.trim().toLowerCase()));
      const more =
        found.length > MOST_LISTED_MOVES &&
        h("span", { class: "quiet" }, `and ${found.length - MOST_LISTED_MOVES} more`);
      replace(list, found.slice(0, MOST_LISTED_MOVES).map(button), more);
    };
    narrow("");
    const filter = {
      type: "search",
      placeholder: `Search ${choices.length} moves`,
      oninput: (event) => narrow(event.target.value),
    };
    return [choices.length > 30 && h("input", filter), list];
  }

  /** Pointing at it shows its cells on the board. */
  #moveButton({ move, cells }, attributes, ...content) {
    const { picture } = this.#shown;
    const light = (ids) => {
      if (this.#picker) this.#picker.preview(ids);
      else if (picture)
        replace(
          picture.overlay,
          ids.map((id) => picture.square(id, { class: "preview" })),
        );
    };
    const events = { onpointerenter: () => light(cells), onfocus: () => light(cells), onpointerleave: () => light([]) };
    return h("button", { type: "button", ...attributes, ...events, onclick: () => this.#play(move) }, content);
  }

  async #play(move) {
    const prompt = this.#prompt;
    if (!prompt) return;
    this.#answered = prompt;
    this.timeline.seek(prompt.step);
    try {
      await this.api.post(`${this.path}/move`, { seat: prompt.seat, step: prompt.step, move });
    } catch (failure) {
      notify(failure);
      this.#answered = null;
      this.#offerMoves();
    }
  }

  async #advise(seat) {
    const { step } = this.#shown;
    replace(this.parts.advice, panel("Best moves", h("p", { class: "quiet" }, "Searching…")));
    const { advice } = await this.api
      .post(`${this.path}/hint`, { seat, step })
      .finally(() => replace(this.parts.advice));
    if (step !== this.#shown.step) return;
    const row = (each) =>
      this.#moveButton(
        each,
        { style: { "--share": `${100 * each.share}%` } },
        withoutBrackets(each.move),
        h("b", {}, each.value.toFixed(0)),
      );
    const rows = advice.map(row);
    const note = h("p", { class: "quiet" }, "The number is the expected goal, and the bar is the share of the search.");
    replace(this.parts.advice, panel(`Best moves for ${this.match.roles[seat]}`, rows, note));
    rows[0]?.dispatchEvent(new Event("focus"));
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=search], select")) return;
    const keyed = this.match.humans?.length && isRunning(this.match) && this.#answered?.choices.some(({ key }) => key);
    const choices = this.#prompt?.choices ?? [];
    if (event.key in KEYS && (keyed || choices.some(({ key }) => key))) {
      const choice = choices.find(({ key }) => key === KEYS[event.key]);
      if (choice) this.#play(choice.move);
    } else if (event.key === " " && event.target.matches("button, a")) return;
    else if (event.key === "Escape") this.#picker?.cancel();
    else if (event.key === "h") this.hintButton && this.hintButton.click();
    else if (!this.timeline.handleKey(event.key)) return;
    event.preventDefault();
  }
}
