// The moves of a match, with times and errors, or with percepts for a role that sees no more.

import { h, replace, swatch, withoutBrackets } from "./dom.js";

export const seconds = (time) => (time < 10 ? `${time.toFixed(2)} s` : `${Math.round(time)} s`);

export class MoveList {
  element = h("ol", { class: "moves", "aria-label": "Moves. The arrows up and down step through them." });

  constructor(seek) {
    this.seek = seek;
    this.element.addEventListener("keydown", (event) => {
      const row = { ArrowUp: event.target.previousSibling, ArrowDown: event.target.nextSibling }[event.key];
      if (row === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      row?.focus();
      row?.click();
    });
  }

  clear() {
    replace(this.element);
  }

  /** Row 0 is the start. Only new steps are added. */
  show(match, step) {
    if (this.element.children.length <= 1)
      replace(this.element, this.#row(match, 0, h("span", { class: "quiet" }, "Start")));
    for (let next = this.element.children.length; next <= match.steps; next++) {
      this.element.append(this.#row(match, next, moves(match, next - 1)));
    }
    const [earlier, row] = [this.element.querySelector(".current"), this.element.children[step]];
    if (earlier) Object.assign(earlier, { className: "", tabIndex: -1 });
    Object.assign(row, { className: "current", tabIndex: 0 });
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(
      row.offsetTop,
      Math.max(scrollTop, row.offsetTop + row.offsetHeight - clientHeight),
    );
  }

  mark(mistakes) {
    for (const old of this.element.querySelectorAll(".loss")) old.remove();
    for (const { step, role, loss } of mistakes) {
      const text = `${role} lost ${Math.round(loss)}`;
      this.element.children[step].lastChild.append(h("div", { class: "error loss" }, text));
    }
  }

  #row(match, step, content) {
    const errors = match.errors
      .filter((error) => error.step === step)
      .map(({ role, kind, message }) => h("div", { class: "error" }, `${role}: ${kind} (${message})`));
    return h(
      "li",
      { tabindex: -1, onclick: () => this.seek(step) },
      h("span", { class: "number" }, step ? String(step) : ""),
      h("div", {}, content, errors),
    );
  }
}

/** Roles that only wait are left out, unless all do. */
function moves(match, at) {
  const seats = match.choosers[at].length ? match.choosers[at] : match.roles.map((_, seat) => seat);
  const move = (seat) => {
    const [time, iterations] = [match.times[at][seat], match.iterations[at][seat]];
    return h(
      "div",
      {
        class: "move",
        title: `${match.roles[seat]}${iterations ? `, ${iterations.toLocaleString()} iterations` : ""}`,
      },
      swatch(match.colours[seat]),
      h("span", {}, withoutBrackets(match.moves[at][seat])),
      at < match.opening && h("small", {}, "opening"),
      time !== null && h("small", {}, seconds(time)),
    );
  };
  const sight = (told, seat) =>
    told && h("div", { class: "percepts" }, seat === match.person ? told : `To ${match.roles[seat]}: ${told}`);
  return [seats.map(move), (match.told[at] ?? []).map(sight)];
}
