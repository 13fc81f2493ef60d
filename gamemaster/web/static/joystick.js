// Playing a video game in real time. The page keeps the time, and sends the move of each tick.

import { h, panel, replace } from "./dom.js";
import { isRunning } from "./results.js";

const KEYS = {
  ...{ ArrowUp: "up", ArrowLeft: "left", ArrowDown: "down", ArrowRight: "right", Space: "space" },
  ...{ KeyW: "up", KeyA: "left", KeyS: "down", KeyD: "right" },
};
const SIGNS = { up: "↑", left: "←", space: "Space", right: "→", down: "↓" };
const TICKS_A_SECOND = { slow: 4, normal: 8, fast: 14 };
const MOST_WAITING_TAPS = 2;
// A tap is one move, however many ticks end while the finger is down.
const MILLISECONDS_OF_A_TAP = 160;
const MILLISECONDS_TO_SEE_THE_END = 1000;
const HELP = "The arrows or WASD move, Space uses, and P pauses.";

/** It lasts from match to match. */
let pace = "normal";

export class Joystick {
  element = h("div", { class: "joystick" });
  pad = h("div", { class: "pad" });
  isPaused = true;
  #taps = [];
  /** When each key that is down was pressed. */
  #held = new Map();
  #lastTick = -Infinity;
  #timer = null;

  /** `onChange` is called when the game is paused or goes on. */
  constructor(seat, onChange) {
    Object.assign(this, { seat, onChange });
    const { signal } = seat.api;
    addEventListener("keyup", (event) => this.#held.delete(KEYS[event.code]), { signal });
    addEventListener("blur", () => this.pause(), { signal });
    document.addEventListener("visibilitychange", () => this.pause(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Whether a person is playing a video game. */
  get isInUse() {
    const { match } = this.seat;
    return match.score !== null && match.humans?.length > 0 && isRunning(match);
  }

  /** Call it when the seat has had news of the match. */
  update() {
    if (this.isInUse !== this.element.hasChildNodes()) {
      replace(this.element, this.isInUse && this.#controls());
      replace(this.pad, this.isInUse && Object.keys(SIGNS).map((key) => this.#button(key)));
    }
    if (!this.isInUse || this.isPaused || !this.seat.prompt) return;
    const due = this.#lastTick + 1000 / TICKS_A_SECOND[pace];
    this.#timer ??= setTimeout(() => this.#tick(), due - performance.now());
  }

  /** True if the key was one of its own. Those that come as the game ends must not step through the replay. */
  handleKey({ code, key, repeat }) {
    if (!this.isInUse) return this.#held.has(KEYS[code]) || (code in KEYS && this.#hasJustEnded());
    const isOwn = code in KEYS || key.toLowerCase() === "p";
    if (!isOwn || repeat) return isOwn;
    if (code in KEYS) this.#press(KEYS[code]);
    else if (this.isPaused) this.#go();
    else this.pause();
    return true;
  }

  pause() {
    if (this.isPaused) return;
    clearTimeout(this.#timer);
    [this.#timer, this.#taps, this.isPaused] = [null, [], true];
    this.#held.clear();
    this.onChange();
  }

  #hasJustEnded() {
    return performance.now() - this.#lastTick < MILLISECONDS_TO_SEE_THE_END;
  }

  #go() {
    if (!this.isPaused) return;
    this.isPaused = false;
    this.onChange();
    this.update();
  }

  #press(key) {
    this.#taps = [...this.#taps, key].slice(-MOST_WAITING_TAPS);
    this.#held.set(key, performance.now());
    this.#go();
  }

  /** A tap comes first, then the last key that is held, and then the move that has no key. */
  #tick() {
    this.#timer = null;
    if (!this.seat.prompt) return;
    this.#lastTick = performance.now();
    const held = [...this.#held].filter(([, since]) => this.#lastTick - since > MILLISECONDS_OF_A_TAP);
    const key = this.#taps.shift() ?? held.at(-1)?.[0];
    const { choices } = this.seat.prompt;
    const choiceFor = (wanted) => choices.find((choice) => choice.key === wanted);
    this.seat.play((choiceFor(key) ?? choiceFor(null) ?? choices[0]).move);
  }

  #button(key) {
    const release = () => this.#held.delete(key);
    const events = { onpointerdown: () => this.#press(key), onpointerup: release, onpointerleave: release };
    return h("button", { type: "button", class: key, "aria-label": key, ...events }, SIGNS[key]);
  }

  #controls() {
    const radio = (value) =>
      h("input", { type: "radio", name: "pace", value, checked: value === pace, onchange: () => (pace = value) });
    const paces = Object.keys(TICKS_A_SECOND).map((value) => h("label", {}, radio(value), value));
    const pause = h("button", { type: "button", onclick: () => (this.isPaused ? this.#go() : this.pause()) }, "Pause");
    return panel(["Pace", pause], h("div", { class: "segments" }, paces), h("p", { class: "quiet" }, HELP));
  }
}
