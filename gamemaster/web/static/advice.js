// The best moves that a short search finds.

import { h, panel, replace, withoutBrackets } from "./dom.js";

/** Says which model has guided a search, if one has. */
export function modelNote(model) {
  return model && h("p", { class: "quiet" }, `The estimates come from a search with the model ${model}.`);
}

export class Advice {
  element = h("div", { class: "advice" });
  #asked = null;

  /** `ask` asks the server, and `moveButton` makes the button for a move. */
  constructor(ask, moveButton) {
    Object.assign(this, { ask, moveButton });
  }

  clear() {
    this.#asked = null;
    replace(this.element);
  }

  async show(seat, step, role) {
    const asked = (this.#asked = { seat, step });
    replace(this.element, panel("Best moves", h("p", { class: "quiet" }, "Searching…")));
    const { advice, model } = await this.ask(asked).finally(() => asked === this.#asked && replace(this.element));
    if (asked !== this.#asked) return;
    const rows = advice.map((each) =>
      this.moveButton(
        each,
        { style: { "--share": `${Math.min(100, Math.max(0, each.value))}%` } },
        withoutBrackets(each.move),
        h("b", {}, each.is_exact ? `=${each.value.toFixed(0)}` : `${each.value.toFixed(0)} ±${Math.ceil(each.margin)}`),
      ),
    );
    const note = h("p", { class: "quiet" }, "The number is the expected goal. With = before it, it is proven.");
    replace(this.element, panel(`Best moves for ${role}`, h("div", { class: "best" }, rows), note, modelNote(model)));
    rows[0]?.dispatchEvent(new Event("focus"));
    rows[0]?.scrollIntoView({ block: "nearest" });
  }
}
