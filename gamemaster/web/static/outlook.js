// The panel with the graph: what the players expected, or what an analysis of the whole match finds.

import { modelNote } from "./advice.js";
import { counted, h, panel, replace, swatch, withoutBrackets } from "./dom.js";
import { isRunning } from "./results.js";
import { plot, statedCurves } from "./plot.js";
import { Task } from "./task.js";

const LEFT = "which the plot and the list leave out.";

export class Outlook {
  element = h("div", { class: "outlook" });
  #graph = h("div");
  #analysis = null;
  #layout = null;
  #isResumed = false;

  /** `onMistakes` is told what an analysis has found, and `onChosen` which mistake the user wants to see. */
  constructor(api, path, seek, onMistakes, onChosen) {
    Object.assign(this, { seek, onChosen });
    const title = "Search every position, and mark the worst moves";
    this.task = new Task(api, `${path}/analysis`, "Analyse", title, (analysis) => {
      [this.#analysis, this.#layout] = [analysis, null];
      onMistakes(analysis.mistakes);
      this.show(this.match, this.step);
    });
  }

  clear() {
    [this.#analysis, this.#isResumed] = [null, false];
  }

  show(match, step) {
    Object.assign(this, { match, step });
    const graph = this.#analysis ? this.#analysed() : plot(match, statedCurves(match), step, this.seek);
    replace(this.#graph, graph);
    const canAnalyse = match.has_analysis && !isRunning(match) && match.viewer === null && match.steps > 0;
    if (canAnalyse && !this.#isResumed) this.task.resume();
    this.#isResumed ||= canAnalyse;
    const layout = `${Boolean(graph)} ${canAnalyse} ${Boolean(this.#analysis)}`;
    if (layout === this.#layout) return;
    this.#layout = layout;
    const button = canAnalyse && (!this.#analysis || this.#analysis.unsure.length > 0) && this.task.element;
    if (this.#analysis) replace(this.element, panel(["Analysis", button], this.#graph, this.#findings()));
    else replace(this.element, (graph || canAnalyse) && panel(["Expected goal", button], this.#graph));
  }

  #analysed() {
    const [{ values, mistakes, unsure }, { roles }] = [this.#analysis, this.match];
    const points = (seat) => values.map((row, at) => [at, row[seat]]).filter(([at]) => !unsure.includes(at));
    const curves = roles.map((role, seat) => (role === "random" ? [] : points(seat)));
    const marks = mistakes.map(({ step, role }) => [step, values[step][roles.indexOf(role)]]);
    return plot(this.match, curves, this.step, this.seek, marks);
  }

  #findings() {
    const { mistakes, unsure, sees_all, model } = this.#analysis;
    const row = ({ step, role, move, better, cells, loss, is_decisive }) =>
      h(
        "button",
        { type: "button", class: "mistake", onclick: () => this.onChosen(step - 1, cells) },
        swatch(this.match.colours[this.match.roles.indexOf(role)]),
        h(
          "span",
          {},
          `${step}. ${withoutBrackets(move)}`,
          h("small", {}, `${is_decisive ? "lost the match; " : ""}better: ${withoutBrackets(better)}`),
        ),
        h("b", {}, `−${Math.round(loss)}`),
      );
    return [
      mistakes.length ? mistakes.map(row) : h("p", { class: "quiet" }, "No move was found to lose much."),
      unsure.length > 0 &&
        h("p", { class: "quiet unsure" }, `There was too little time for ${counted(unsure.length, "position")}, ${LEFT}`),
      sees_all && h("p", { class: "quiet" }, "The analysis sees what the players could not."),
      modelNote(model),
    ];
  }
}
