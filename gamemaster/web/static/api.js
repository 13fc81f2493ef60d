// Asking the server. Each page has one of these, whose requests and waits end when the page is left.

export class Api {
  #controller = new AbortController();

  get signal() {
    return this.#controller.signal;
  }

  close() {
    this.#controller.abort();
  }

  get(path, query = {}) {
    return this.#ask(path, query, {});
  }

  post(path, content = {}) {
    const headers = { "Content-Type": "application/json" };
    return this.#ask(path, {}, { method: "POST", headers, body: JSON.stringify(content) });
  }

  upload(path, file, query = {}) {
    const headers = { "Content-Type": "application/octet-stream" };
    return this.#ask(path, { name: file.name, ...query }, { method: "POST", headers, body: file });
  }

  async sleep(milliseconds) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.signal.throwIfAborted();
  }

  /** Calls `show` now, and again whenever the answer has changed. Returns a function that asks again at once. */
  async keepShowing(path, query, show) {
    let last;
    const refresh = async () => {
      const answer = await this.get(path, query);
      if (last !== (last = JSON.stringify(answer))) show(answer);
    };
    await refresh();
    const timer = setInterval(
      oneAtATime(() => (document.hidden ? null : refresh())),
      1500,
    );
    this.signal.addEventListener("abort", () => clearInterval(timer));
    return refresh;
  }

  async #ask(path, query, options) {
    let response;
    try {
      response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, { ...options, signal: this.signal });
    } catch {
      this.signal.throwIfAborted();
      throw new Error("The server does not answer. Is gamemaster web still running?");
    }
    const content = await response.json().catch(() => ({ error: `The server failed (status ${response.status}).` }));
    this.signal.throwIfAborted();
    if (content.error) throw Object.assign(new Error(content.error), { status: response.status });
    return content;
  }
}

/** A round that fails is passed over: what is on the page stays until the next one. */
function oneAtATime(task) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    await Promise.resolve(task()).catch(() => {});
    isBusy = false;
  };
}
