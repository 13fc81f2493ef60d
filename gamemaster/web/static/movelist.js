// The moves of a match, with times and errors, or with percepts for a role that sees no more.

import { h, replace, swatch, withoutBrackets } from "./dom.js";

export const seconds = (time) => (time < 10 ? `${time.toFixed(2)} s` : `${Math.round(time)} s`);

export class MoveList {
  element = h("ol", { class: "moves" });

  constructor(seek) {
    this.seek = seek;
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
    this.element.querySelector(".current")?.classList.remove("current");
    const row = this.element.children[step];
    row.classList.add("current");
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(
      row.offsetTop,
      Math.max(scrollTop, row.offsetTop + row.offsetHeight - clientHeight),
    );
  }

  mark(mistakes) {
    for (const { step, role, loss } of mistakes) {
      this.element.children[step].lastChild.append(h("div", { class: "error" }, `${role} lost ${Math.round(loss)}`));
    }
  }

  #row(match, step, content) {
    const errors = match.errors
      .filter((error) => error.step === step)
      .map(({ role, kind, message }) => h("div", { class: "error" }, `${role}: ${kind} (${message})`));
    return h(
      "li",
      { onclick: () => this.seek(step) },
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
  const sight = (seen, seat) =>
    seen.length > 0 &&
    h("div", { class: "percepts" }, `${match.roles[seat]} sees ${seen.map(withoutBrackets).join(", ")}`);
  return [seats.map(move), (match.percepts[at] ?? []).map(sight)];
}
