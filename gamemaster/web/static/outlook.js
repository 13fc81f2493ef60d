// The panel with the graph: what the players expected, or what an analysis of the whole match finds.

import { modelNote } from "./advice.js";
import { action, h, panel, replace, swatch, withoutBrackets } from "./dom.js";
import { isRunning } from "./results.js";
import { plot, statedCurves } from "./plot.js";

export class Outlook {
  element = h("div", { class: "outlook" });
  #graph = h("div");
  #analysis = null;
  #layout = null;

  /** `analyse` asks the server, and `onMistakes` is told what it has found. */
  constructor(seek, analyse, onMistakes) {
    this.seek = seek;
    this.button = action("Analyse", { title: "Search every position, and mark the worst moves" }, async () => {
      this.#analysis = await analyse();
      onMistakes(this.#analysis.mistakes);
      this.show(this.match, this.step);
    });
  }

  clear() {
    this.#analysis = null;
  }

  show(match, step) {
    Object.assign(this, { match, step });
    const graph = this.#analysis ? this.#analysed() : plot(match, statedCurves(match), step, this.seek);
    replace(this.#graph, graph);
    const canAnalyse = match.has_analysis && !isRunning(match) && match.viewer === null && match.steps > 0;
    const layout = `${Boolean(graph)} ${canAnalyse} ${Boolean(this.#analysis)}`;
    if (layout === this.#layout) return;
    this.#layout = layout;
    if (this.#analysis) replace(this.element, panel("Analysis", this.#graph, this.#findings()));
    else
      replace(this.element, (graph || canAnalyse) && panel(["Expected goal", canAnalyse && this.button], this.#graph));
  }

  #analysed() {
    const [{ values, mistakes }, { roles }] = [this.#analysis, this.match];
    const curves = roles.map((role, seat) => (role === "random" ? [] : values.map((row, at) => [at, row[seat]])));
    const marks = mistakes.map(({ step, role }) => [step, values[step][roles.indexOf(role)]]);
    return plot(this.match, curves, this.step, this.seek, marks);
  }

  #findings() {
    const { mistakes, sees_all, model } = this.#analysis;
    const row = ({ step, role, move, better, loss, is_decisive }) =>
      h(
        "button",
        { type: "button", class: "mistake", onclick: () => this.seek(step) },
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
      sees_all && h("p", { class: "quiet" }, "The analysis sees what the players could not."),
      modelNote(model),
    ];
  }
}
