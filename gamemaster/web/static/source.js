// One match as the server has it: its details, followed while it runs, and its frames.

import { PATIENCE } from "./api.js";
import { clearNotice, warn } from "./notice.js";
import { isRunning } from "./results.js";

const AFTER_A_REFUSAL = 2000;

/** Frames are of no use once this has changed: the file has another match, a move was taken back, or all is revealed. */
export const edition = (match) => `${match.replay} ${match.viewer}`;

export class MatchSource {
  #frames = new Map();

  constructor(api, path, match) {
    Object.assign(this, { api, path, match });
  }

  /** Calls `onChange` now, and with each new state of the match. */
  async follow(onChange) {
    (this.onChange = onChange)(this.match);
    while (isRunning(this.match)) {
      try {
        this.#take(await this.api.get(this.path, { after: this.match.revision }));
        clearNotice(this);
      } catch (failure) {
        warn(this, failure);
        await this.api.sleep(AFTER_A_REFUSAL);
      }
    }
  }

  /** Null if the match has turned out to be another, of which `onChange` has then been told. */
  async frame(step) {
    const asked = edition(this.match);
    if (!this.#frames.has(step))
      this.#frames.set(step, this.api.get(`${this.path}/frames/${step}`, {}, PATIENCE.brief));
    const frame = await this.#frames.get(step).catch((failure) => ({ failure }));
    if (asked !== edition(this.match)) return null;
    if (frame.replay === this.match.replay) return frame;
    this.#frames.delete(step);
    this.#take(await this.api.get(this.path));
    if (asked !== edition(this.match)) return null;
    if (frame.failure) throw frame.failure;
    return this.frame(step);
  }

  #take(match) {
    const isAnother = edition(match) !== edition(this.match);
    if (!isAnother && (match.revision === this.match.revision || match.steps < this.match.steps)) return;
    if (isAnother) this.#frames.clear();
    this.onChange((this.match = match));
  }
}
