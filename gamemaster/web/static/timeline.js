// Which step of a match is on show: the slider, the buttons, and playing on by itself.

import { h, svg } from "./dom.js";
import { isRunning } from "./players.js";

const ICONS = {
  first: "M6 5h2v14H6zM19 5v14L9 12z",
  back: "M16 5v14L6 12z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8 5v14l10-7z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
};
const [WATCHING_PACE, PLAYING_PACE] = [500, 190];

export class Timeline {
  step = 0;
  #isPlaying = false;
  #timer = null;

  /** `onStep` is called whenever the step or the match has changed. */
  constructor(onStep) {
    this.onStep = onStep;
    const icon = (name) => svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[name] }));
    const button = (name, title, onclick) =>
      h("button", { type: "button", class: name, title, "aria-label": title, onclick }, icon(name));
    this.toggle = button("play", "Play or pause (Space)", () => this.playOrPause());
    this.slider = h("input", {
      type: "range",
      min: 0,
      "aria-label": "Step",
      oninput: () => this.seek(this.slider.valueAsNumber),
    });
    this.position = h("output");
    this.element = h(
      "div",
      { class: "timeline" },
      button("first", "First step (Home)", () => this.seek(0)),
      button("back", "Back (←)", () => this.seek(this.step - 1)),
      this.toggle,
      button("forward", "Forward (→)", () => this.seek(this.step + 1)),
      button("last", "Last step (End)", () => this.seek(Infinity)),
      this.slider,
      this.position,
    );
  }

  /** A match that is being played is joined at its end, and any other at its start. */
  update(match) {
    if (!this.match) {
      const isFresh = match.is_hosted && match.humans.length === 0 && isRunning(match);
      this.step = (isRunning(match) || match.humans?.length) && !isFresh ? match.steps : 0;
      this.#isPlaying = isRunning(match) || Boolean(match.is_hosted);
    }
    this.match = match;
    this.#go(this.step);
  }

  seek(step) {
    this.#isPlaying = step >= this.match.steps;
    this.#go(step);
  }

  playOrPause() {
    const isOver = this.step === this.match.steps && !isRunning(this.match);
    this.#isPlaying = isOver || !this.#isPlaying;
    this.#go(isOver ? 0 : this.step);
  }

  /** True if the key was one of those for stepping. */
  handleKey(key) {
    const [back, forward] = [this.step - 1, this.step + 1];
    const targets = { ArrowLeft: back, ",": back, ArrowRight: forward, ".": forward, Home: 0, End: Infinity };
    if (key === " ") this.playOrPause();
    else if (key in targets) this.seek(targets[key]);
    return key === " " || key in targets;
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }

  #go(step) {
    const { steps } = this.match;
    if (step !== this.step || !this.#isPlaying) this.stop();
    this.step = Math.max(0, Math.min(steps, step));
    Object.assign(this.slider, { max: steps, value: this.step });
    this.position.textContent = `${this.step} / ${steps}`;
    const isMoving = this.#isPlaying && (this.step < steps || isRunning(this.match));
    this.toggle.querySelector("path").setAttribute("d", ICONS[isMoving ? "pause" : "play"]);
    if (this.#isPlaying && this.step < steps) this.#timer ??= setTimeout(() => this.#advance(), this.#wait());
    this.onStep();
  }

  #advance() {
    this.advanced = performance.now();
    this.#go(this.step + 1);
  }

  /** Each step stays long enough to be seen, and a step that was waited for comes at once. */
  #wait() {
    const pace = this.match.humans?.length && isRunning(this.match) ? PLAYING_PACE : WATCHING_PACE;
    return Math.max(0, (this.advanced ?? -Infinity) + pace - performance.now());
  }
}
