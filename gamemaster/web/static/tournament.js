// A tournament's report and its latest matches, kept fresh while it runs.

import { address } from "./address.js";
import { h, heading, panel, replace } from "./dom.js";
import { notify } from "./notice.js";
import { matchRows, progress } from "./rows.js";
import { Steady } from "./steady.js";

// Drawing the plots takes the server a while, which a running tournament may need.
const BETWEEN_PLOTS = 10_000;

export async function tournamentPage(root, api, id) {
  const page = new Steady();
  let [tournament, plots] = [null, []];
  const show = () => page.show(() => draw(tournament, plots));
  await api.keepShowing(`tournaments/${id}`, {}, (answer) => {
    tournament = answer;
    show();
  });
  replace(root, page.element);

  async function keepPlotting() {
    for (let plotted = null; ; await api.sleep(500)) {
      if (plotted === tournament.revision || tournament.played === 0 || document.hidden) continue;
      plotted = tournament.revision;
      ({ plots } = await api.get(`tournaments/${id}/plots`));
      show();
      if (tournament.status === "running") await api.sleep(BETWEEN_PLOTS);
    }
  }

  keepPlotting().catch(notify);
}

function draw(tournament, plots) {
  const { id, report, tables, matches, bracket } = tournament;
  const link = (filter) => address("matches", "", { tournament: id, ...filter });
  const keyed = (key, element) => (element.setAttribute("data-key", key), element);
  const [first, ...others] = tables.map((each) => keyed(each.title, panel(each.title, table(each, link))));
  const verdict = [
    h("p", {}, tournament.played ? `${tournament.headline}. ${report.verdict}` : "No match has ended yet."),
    report.notes.map((note) => h("p", { class: "quiet" }, note)),
  ];
  const drawn = { title: "The bracket", svg: bracket };
  const latest = ["Latest matches", h("a", { href: link({}) }, "Search all")];
  return [
    heading(tournament.name, progress(tournament)),
    h(
      "div",
      { class: "stack" },
      bracket && keyed("bracket", panel("Bracket", h("div", { class: "scrolling bracket" }, picture(drawn)))),
      first,
      keyed("verdict", panel("Verdict", verdict)),
      others,
      keyed("matches", panel(latest, matchRows(matches))),
      plots.length > 0 && keyed("plots", panel("Plots", h("div", { class: "plots" }, plots.map(picture)))),
    ),
  ];
}

/** As an image, in which nothing can run. */
const picture = ({ title, svg }) =>
  h("img", { alt: title, src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` });

function table({ header, rows, name_columns, filters }, link) {
  const kind = (column) => (column < name_columns ? "name" : header[column].includes("interval") ? "range" : null);
  const linked = (text, filter) => (text && filter ? h("a", { href: link(filter) }, text) : text);
  const row = (cells, number) =>
    h(
      "tr",
      { "data-key": JSON.stringify(cells.slice(0, name_columns)) },
      cells.map((text, column) => h("td", { class: kind(column) }, linked(text, filters[number][column]))),
    );
  const titles = header.map((title, column) => h("th", { class: kind(column) }, title));
  return h(
    "div",
    { class: "scrolling" },
    h(
      "table",
      { class: "figures" },
      h("thead", {}, h("tr", {}, titles)),
      h("tbody", { "data-list": true }, rows.map(row)),
    ),
  );
}
