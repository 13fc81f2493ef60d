// A person's place in a match: sending each move once, and keeping the keys that come before they are asked for.

import { notify } from "./notice.js";

const OUT_OF_TURN = 409;
const MOST_WAITING_KEYS = 30;

export class Seat {
  /** The keys that have steered in this match. */
  keys = new Set();
  #waiting = [];
  #answered = null;

  /** `onChange` is called when a question has been answered, or is open again. */
  constructor(api, path, onChange) {
    Object.assign(this, { api, path, onChange });
  }

  /** What a person is asked, unless it has been answered. */
  get prompt() {
    return this.question === this.#answered ? null : this.match.prompt;
  }

  /** The same text for as long as the same is asked. */
  get question() {
    const { prompt, replay } = this.match;
    return prompt && `${replay} ${prompt.seat} ${prompt.step}`;
  }

  update(match) {
    this.match = match;
    if (match.score !== null) return; // A video game has its joystick.
    for (const { key } of match.prompt?.choices ?? []) if (key) this.keys.add(key);
    this.#useKeys();
  }

  play(move) {
    return this.#answer("move", { move });
  }

  takeBack() {
    this.#waiting = [];
    return this.#answer("back", {});
  }

  /** The repeats of a key that is held down do not pile up. */
  press(key, { isRepeat = false } = {}) {
    if ((isRepeat && !this.prompt) || this.#waiting.length === MOST_WAITING_KEYS) return;
    this.#waiting.push(key);
    this.#useKeys();
  }

  #useKeys() {
    while (this.prompt && this.#waiting.length) {
      const key = this.#waiting.shift();
      const choice = this.prompt.choices.find((each) => each.key === key);
      if (choice) this.play(choice.move);
    }
  }

  /** Out of turn means that it has arrived before, or that another page has answered. */
  async #answer(route, content) {
    if (!this.prompt) return;
    const { seat, step } = this.prompt;
    this.#answered = this.question;
    this.onChange();
    try {
      await this.api.insist(`${this.path}/${route}`, { seat, step, ...content });
    } catch (failure) {
      if (failure.status === OUT_OF_TURN || failure.name === "AbortError") return;
      notify(failure);
      [this.#answered, this.#waiting] = [null, []];
      this.onChange();
    }
  }
}
