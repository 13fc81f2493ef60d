// The ways to make a move: on the board, on a pit, with the direction pad, or from the list.

import { Advice } from "./advice.js";
import { action, h, panel, replace, withoutBrackets } from "./dom.js";
import { Picker } from "./picker.js";
import { isRunning } from "./results.js";

const KEY_SIGNS = { up: "↑", left: "←", space: "Space", right: "→", down: "↓" };
const MOST_LISTED_MOVES = 400;
const [DOUBLE_CLICK_MILLISECONDS, DOUBLE_CLICK_PIXELS] = [450, 12];

export class Choices {
  element = h("div", { class: "choices" });
  pad = h("div", { class: "pad" });
  #picker = null;
  #offered = {};
  #hadFocus = false;
  #clicks = { last: null, moving: null };

  /** `scene` is the element that the position is drawn in, and `root` the page's. */
  constructor(root, scene, seat) {
    Object.assign(this, { scene, seat });
    const ask = (position) => seat.api.post(`${seat.path}/hint`, position);
    this.advice = new Advice(ask, (...parts) => this.#moveButton(...parts));
    root.addEventListener("click", (event) => this.#screen(event), { capture: true });
  }

  /** For the step on show, which may be an earlier one than a person is asked about. */
  offer(match, { step, frame, picture }) {
    const prompt = this.seat.prompt?.step === step ? this.seat.prompt : null;
    const offered = { frame, question: prompt && this.seat.question, status: match.status };
    if (Object.keys(offered).every((name) => offered[name] === this.#offered[name])) return;
    Object.assign(this, { picture, prompt });
    this.#offered = offered;
    this.advice.clear();
    this.#offerCells();
    this.#offerPits();
    this.#offerKeys(match);
    const seat = prompt?.seat ?? frame.choosers.find((each) => match.roles[each] !== "random");
    const canAdvise = match.has_hints && seat !== undefined && (prompt || !isRunning(match));
    const advise = () => this.advice.show(seat, step, match.roles[seat]);
    this.hintButton =
      canAdvise && action(prompt ? "Hint" : "Best moves here", { title: "Search for a second (H)" }, advise);
    const back = match.can_take_back && action("Take back", {}, async () => this.#byClick(() => this.seat.takeBack()));
    if (prompt) replace(this.element, panel(["Legal moves", h("span", {}, back, this.hintButton)], this.#legalMoves()));
    else if (match.humans?.length && isRunning(match)) this.element.firstChild?.setAttribute("inert", "");
    else replace(this.element, this.hintButton);
    if (this.#hadFocus && (prompt || !isRunning(match))) this.#takeFocus();
  }

  /** Draws a move on the board, until the next position is offered. */
  light(cells) {
    const { picture } = this;
    if (this.#picker) this.#picker.preview(cells);
    else if (picture)
      replace(
        picture.overlay,
        cells.map((id) => picture.mark(id, { class: "preview" })),
      );
  }

  putBack() {
    this.#picker?.cancel();
  }

  /** The second half of a double click would be taken for the next move. */
  #screen(event) {
    const { moving } = this.#clicks;
    const isSoon = moving && event.timeStamp - moving.timeStamp < DOUBLE_CLICK_MILLISECONDS;
    const isNear = moving && Math.hypot(event.x - moving.x, event.y - moving.y) < DOUBLE_CLICK_PIXELS;
    if (isSoon && isNear && event.detail > 0) event.stopPropagation();
    else this.#clicks.last = event;
  }

  #byClick(answer) {
    this.#clicks.moving = this.#clicks.last;
    if (this.prompt) answer();
  }

  /** Whoever plays by keyboard goes on in the list of moves, unless they have turned to something else. */
  #takeFocus() {
    this.#hadFocus = false;
    const button = this.element.querySelector(".legal button") ?? document.querySelector(".tools button");
    if (document.activeElement === document.body) button?.focus({ preventScroll: true });
  }

  #play(move) {
    this.#hadFocus = this.#clicks.last?.detail === 0;
    this.#byClick(() => this.seat.play(move));
  }

  #offerCells() {
    const { prompt, picture } = this;
    this.#picker?.menu.remove();
    if (picture) replace(picture.overlay);
    this.#picker = prompt && picture && new Picker(picture, prompt.choices, (move) => this.#play(move));
    if (this.#picker) picture.element.after(this.#picker.menu);
  }

  /** A pit can be clicked if just one move names it. */
  #offerPits() {
    for (const pit of this.scene.querySelectorAll("[data-place]")) {
      const fitting = this.prompt?.choices.filter(({ places }) => places.includes(pit.dataset.place)) ?? [];
      Object.assign(pit, { disabled: fitting.length !== 1, onclick: () => this.#play(fitting[0].move) });
    }
  }

  /** The pad stays between moves, so that quick taps all count. */
  #offerKeys(match) {
    const keys = Object.keys(KEY_SIGNS).filter((key) => isRunning(match) && this.seat.keys.has(key));
    const button = (key) =>
      h(
        "button",
        { type: "button", class: key, "aria-label": key, onclick: () => this.seat.press(key) },
        KEY_SIGNS[key],
      );
    if (keys.length !== this.pad.children.length) replace(this.pad, keys.map(button));
  }

  #legalMoves() {
    const [{ choices }, list] = [this.prompt, h("div", { class: "legal" })];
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
    const light = (ids) => this.light(ids);
    const events = { onpointerenter: () => light(cells), onfocus: () => light(cells), onpointerleave: () => light([]) };
    return h("button", { type: "button", ...attributes, ...events, onclick: () => this.#play(move) }, content);
  }
}
