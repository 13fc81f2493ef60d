// What is wrong with a rulesheet, or with any other file.

import { h } from "./dom.js";

/** The place is marked within its line, since a caret under it would be wrong once the line wraps. */
function problem({ severity, heading, excerpt: [before, rest], moves }) {
  const [, place, after] = rest.match(/^(\(?[^\s(),]*)(.*)$/s);
  return h(
    "div",
    { class: severity === "error" ? "problem" : "problem mild" },
    heading,
    (before || rest) && h("code", {}, before, h("mark", {}, place || " "), after),
    moves && h("div", {}, `after ${moves}`),
  );
}

export const problemList = (problems) => problems.map(problem);

export const refusal = (failure) =>
  failure.problems ? problemList(failure.problems) : h("div", { class: "problem" }, failure.message);

/** A place for the reason why an upload was refused. */
export class Refusals {
  element = h("div", { class: "refusals", role: "alert" });

  async attempt(upload) {
    this.element.replaceChildren();
    try {
      await upload();
    } catch (failure) {
      if (failure.name === "AbortError") return;
      this.element.append(...[refusal(failure)].flat());
      this.element.firstChild.scrollIntoView({ block: "center" });
    }
  }
}
