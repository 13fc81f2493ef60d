// A tournament's standings and matches, kept fresh while it runs.

import { h, heading, panel, replace, titled } from "./dom.js";
import { matchRows, progress } from "./records.js";

export async function tournamentPage(root, api, id) {
  const query = { most: 50 };
  const refresh = await api.keepShowing(`tournaments/${id}`, query, (tournament) => {
    const { report } = tournament;
    const notes = report.notes.map((note) => h("p", { class: "quiet" }, note));
    replace(
      root,
      heading(tournament.name, progress(tournament)),
      h(
        "div",
        { class: "stack" },
        panel(
          "Standings",
          standings(report),
          h("p", {}, report.matches ? report.verdict : "No match has ended yet."),
          notes,
        ),
        tournament.games.length > 1 && report.matches > 0 && panel("Mean goal by game", byGame(report)),
        panel(
          "Latest matches",
          matchRows(tournament.matches, tournament.played, query, () => refresh()),
        ),
      ),
    );
  });
}

const table = (titles, rows) =>
  h(
    "div",
    { class: "scrolling" },
    h(
      "table",
      { class: "figures" },
      h(
        "tr",
        {},
        titles.map((title) => h("th", {}, title)),
      ),
      rows.map((row) =>
        h(
          "tr",
          {},
          row.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );

function interval({ mean_goal, low, high }) {
  const percent = (value) => `${Math.min(100, Math.max(0, value))}%`;
  const style = { "--low": percent(low), "--high": percent(high), "--mean": percent(mean_goal) };
  return h("span", { class: "interval", style, title: `${low.toFixed(1)} to ${high.toFixed(1)}` });
}

const standings = (report) =>
  table(
    ["Player", "Mean goal", "95% interval", "Elo", "Won", "Drawn", "Lost", "Errors"],
    report.standings.map((row) => [
      row.player,
      row.mean_goal.toFixed(1),
      interval(row),
      ...[Math.round(row.elo), row.wins, row.draws, row.losses, row.errors].map(String),
    ]),
  );

function byGame(report) {
  const players = report.standings.map((row) => row.player);
  const mean = (game, player) =>
    report.by_game.find((row) => row.game === game && row.player === player)?.mean_goal.toFixed(1) ?? "–";
  const games = [...new Set(report.by_game.map((row) => row.game))];
  return table(
    ["Game", ...players],
    games.map((game) => [titled(game), ...players.map((player) => mean(game, player))]),
  );
}
