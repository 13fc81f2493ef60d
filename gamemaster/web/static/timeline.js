// Which step of a match is on show: the slider, the buttons, and playing on by itself.

import { h, svg } from "./dom.js";
import { isRunning } from "./results.js";

const ICONS = {
  first: "M6 5h2v14H6zM19 5v14L9 12z",
  back: "M16 5v14L6 12z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8 5v14l10-7z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
};
// The milliseconds that a step stays. What a role sees of a hidden state may be there for one step only.
const PACES = { watching: 500, playing: 190, glimpsing: 900, video: 80 };
const MOST_STEPS_BEHIND = 6;

export class Timeline {
  step = 0;
  /** It keeps up with a match as that goes on. Otherwise it stands, or plays a replay. */
  isFollowing = false;
  #isPlaying = false;
  #timer = null;

  /** `firstStep` may be NaN. `onStep` is called whenever the step or the match has changed. */
  constructor(firstStep, onStep) {
    Object.assign(this, { firstStep, onStep });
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

  update(match) {
    const isFirst = !this.match;
    this.match = match;
    if (!isFirst) this.#go(this.step);
    else if (this.firstStep >= 0) this.seek(this.firstStep);
    else if (isRunning(match) || match.humans?.length) this.seek(match.steps);
    else if (match.is_hosted) this.playOrPause();
    else this.seek(0);
  }

  seek(step) {
    this.#isPlaying = this.isFollowing = step >= this.match.steps && isRunning(this.match);
    this.#go(step);
  }

  follow() {
    if (this.isFollowing) this.onStep();
    else this.seek(Infinity);
  }

  /** While a person is asked for a move, nothing runs that could be paused. */
  playOrPause() {
    if (this.#awaitsAPerson) return;
    const isOver = this.step === this.match.steps && !isRunning(this.match);
    this.#isPlaying = isOver || !this.#isPlaying;
    this.isFollowing = this.#isPlaying && this.step === this.match.steps && !isOver;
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

  get #awaitsAPerson() {
    return this.isFollowing && this.step === this.match.steps && isRunning(this.match) && this.match.humans?.length > 0;
  }

  #go(step) {
    const { steps } = this.match;
    if (step !== this.step || !this.#isPlaying) this.stop();
    this.step = Math.max(0, Math.min(steps, step));
    Object.assign(this.slider, { max: steps, value: this.step });
    this.position.textContent = `${this.step} / ${steps}`;
    const isMoving = this.#isPlaying && (this.step < steps || isRunning(this.match));
    this.toggle.disabled = this.#awaitsAPerson;
    this.toggle.querySelector("path").setAttribute("d", ICONS[isMoving ? "pause" : "play"]);
    if (this.#isPlaying && this.step < steps) this.#timer ??= setTimeout(() => this.#advance(), this.#wait());
    this.onStep();
  }

  #advance() {
    const { steps } = this.match;
    this.advanced = performance.now();
    this.isFollowing ||= this.step + 1 === steps && isRunning(this.match);
    this.#go(Math.max(this.step + 1, this.isFollowing ? steps - MOST_STEPS_BEHIND : 0));
  }

  /** A step that was waited for comes at once, and the further a match is ahead, the faster they come. */
  #wait() {
    const { humans, viewer, steps } = this.match;
    let pace = PACES.watching;
    if (this.match.score !== null) pace = this.isFollowing && humans?.length ? 0 : PACES.video;
    else if (this.isFollowing && viewer !== null) pace = PACES.glimpsing;
    else if (this.isFollowing) pace = (humans?.length ? PACES.playing : PACES.watching) / (steps - this.step) ** 2;
    return Math.max(0, (this.advanced ?? -Infinity) + pace - performance.now());
  }
}
