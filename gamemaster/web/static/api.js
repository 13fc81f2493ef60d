// Asking the server. Each page has one of these, whose requests and waits end when the page is left.

import { clearNotice, warn } from "./notice.js";

/** How many milliseconds an answer may take, before the request is sent again with twice as many. */
export const PATIENCE = { brief: 4000, long: 30_000 };

const [FIRST_PAUSE, LONGEST_PAUSE, BETWEEN_LOOKS] = [150, 2000, 1500];

export class Api {
  #controller = new AbortController();

  get signal() {
    return this.#controller.signal;
  }

  close() {
    this.#controller.abort();
  }

  /** Fails only if the server refuses. Any other trouble is shown, and the request is sent again. */
  get(path, query = {}, patience = PATIENCE.long) {
    return this.#persist((limit) => this.#ask(path, query, {}, limit), patience);
  }

  post(path, content = {}) {
    return this.#ask(path, {}, posting(content));
  }

  /** A post that does no harm if it arrives twice, and so is sent again as `get` is. */
  insist(path, content = {}) {
    return this.#persist((limit) => this.#ask(path, {}, posting(content), limit), PATIENCE.brief);
  }

  upload(path, body, query) {
    return this.#ask(path, query, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body });
  }

  async sleep(milliseconds) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.signal.throwIfAborted();
  }

  /** Calls `show` now, and whenever the answer has changed. Returns a function that takes a new query. */
  async keepShowing(path, query, show, forServer = (same) => same) {
    let last;
    const look = async () => {
      const asked = query;
      const answer = await this.get(path, forServer(asked));
      clearNotice(path);
      if (asked === query && last !== (last = JSON.stringify([answer, asked]))) show(answer, asked);
    };
    const lookAgain = () => look().catch((failure) => warn(path, failure));
    await look();
    const follow = async () => {
      for (;;) await this.sleep(BETWEEN_LOOKS).then(() => document.hidden || lookAgain());
    };
    follow().catch(() => {});
    return (newQuery) => {
      query = newQuery;
      lookAgain();
    };
  }

  async #persist(ask, patience) {
    try {
      for (let pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
        try {
          return await ask(patience);
        } catch (failure) {
          if (failure.name === "AbortError" || failure.status < 500) throw failure;
          if (failure.isLate) patience *= 2;
          if (failure.isLate || pause > FIRST_PAUSE) warn(ask, new Error(`${failure.message} Trying again…`));
          await this.sleep(pause);
        }
      }
    } finally {
      clearNotice(ask);
    }
  }

  async #ask(path, query, options, patience) {
    const signal = patience ? AbortSignal.any([this.signal, AbortSignal.timeout(patience)]) : this.signal;
    let response, content;
    try {
      response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, { ...options, signal });
      content = await response.json();
    } catch {
      this.signal.throwIfAborted();
      if (signal.aborted) throw Object.assign(new Error("The server is slow to answer."), { isLate: true });
      if (response) throw new Error(`The server failed (status ${response.status}).`);
      throw new Error("The server does not answer. Is gamemaster web still running?");
    }
    this.signal.throwIfAborted();
    if (response.ok) return content;
    throw Object.assign(new Error(content.error), { status: response.status, problems: content.problems });
  }
}

const posting = (content) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(content),
});
