// Long work on the server, such as an analysis: its button, its progress, and its result, which outlasts a reload.

import { action, h, replace } from "./dom.js";
import { notify } from "./notice.js";

const BETWEEN_LOOKS = 250;

export class Task {
  element = h("span", { class: "task" });

  /** `onResult` gets the result, also one that was ready before. */
  constructor(api, path, label, title, onResult, settings = () => ({})) {
    Object.assign(this, { api, path, label, onResult });
    this.button = action(label, { title }, async () => this.#follow(await api.post(path, settings())));
    replace(this.element, this.button);
  }

  /** Take up a task that was begun before this page was loaded. */
  resume() {
    this.api
      .get(this.path)
      .then((status) => status.error || this.#follow(status))
      .catch(notify);
  }

  async #follow(status) {
    const bar = h("progress", { "aria-label": this.label });
    if (status.is_running) replace(this.element, bar);
    try {
      for (; status.is_running; status = await this.api.get(this.path)) {
        bar.value = status.progress;
        await this.api.sleep(BETWEEN_LOOKS);
      }
    } finally {
      if (bar.parentNode) replace(this.element, this.button);
    }
    if (status.error) throw new Error(status.error);
    if (status.result) this.onResult(status.result);
  }
}
