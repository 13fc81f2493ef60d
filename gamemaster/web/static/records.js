// The lists of matches and tournaments, and opening a match file.

import { action, counted, h, heading, panel, replace, titled } from "./dom.js";

const PAGE = 50;
const STATUSES = { starting: "live", running: "live", stopped: "stopped" };

export async function recordsPage(root, api) {
  const [lists, folder, opener] = [h("div", { class: "stack" }), h("p"), await fileOpener(api)];
  const query = { most: PAGE };
  const refresh = await api.keepShowing("records", query, (records) => {
    folder.textContent = records.folder
      ? `In ${records.folder}`
      : "Kept until the server stops. Give gamemaster web a folder to save them.";
    const empty = h(
      "p",
      { class: "quiet" },
      "None yet. ",
      h("a", { href: "#/" }, "Pick a game"),
      " to play or to watch.",
    );
    replace(
      lists,
      records.tournaments.length > 0 &&
        panel("Tournaments", h("div", { class: "rows" }, records.tournaments.map(tournamentRow))),
      panel("Matches", records.total ? matchRows(records.matches, records.total, query, () => refresh()) : empty),
      records.problems.length > 0 && h("pre", { class: "problem mild" }, records.problems.join("\n")),
    );
  });
  replace(root, heading("Matches", folder), h("div", { class: "stack" }, lists, opener));
}

export function matchRows(matches, total, query, refresh) {
  const more = async () => {
    query.most += PAGE;
    await refresh();
  };
  return [
    h("div", { class: "rows" }, matches.map(matchRow)),
    total > query.most && action("Show more", { class: "link" }, more),
  ];
}

export const progress = ({ played, planned }) =>
  h(
    "span",
    { class: "progress" },
    h("progress", { max: planned, value: played }),
    `${played.toLocaleString()} of ${counted(planned, "match", "matches")}`,
  );

function tournamentRow(tournament) {
  const what = `${tournament.players.join(", ")} in ${tournament.games.map(titled).join(", ")}`;
  return h(
    "a",
    { href: `#/tournament/${tournament.id}` },
    h("b", {}, tournament.name),
    h("span", {}, what),
    progress(tournament),
  );
}

function matchRow(match) {
  const seats = match.roles.map((_, seat) => seat).filter((seat) => match.roles[seat] !== "random");
  const best = Math.max(...seats.map((seat) => match.goals?.[seat] ?? 0));
  const isAhead = (seat) => match.goals?.[seat] === best && seats.some((other) => match.goals[other] < best);
  const side = (seat) =>
    h(
      "span",
      { class: isAhead(seat) ? "side-of winner" : "side-of" },
      match.players[seat],
      match.goals && h("b", {}, String(match.goals[seat])),
    );
  const status = STATUSES[match.status];
  const when = new Date(match.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "a",
    { href: `#/match/${match.id}` },
    h("b", {}, match.number && h("span", { class: "quiet" }, `${match.number} `), titled(match.game)),
    h("span", {}, seats.map(side), status && h("span", { class: `tag ${status}` }, status)),
    h("span", { class: "quiet" }, `${counted(match.steps, "step")} · ${when}`),
  );
}

async function fileOpener(api) {
  const { games } = await api.get("games");
  const [record, rulesheet] = ["record", "its-rulesheet"].map((id) => h("input", { type: "file", id }));
  const game = h(
    "select",
    { id: "its-game" },
    h("option", { value: "" }, "–"),
    games.map(({ id, name }) => h("option", { value: id }, name)),
  );
  const problem = h("pre", { class: "problem", role: "alert", hidden: true });

  async function open() {
    try {
      if (!record.files.length) throw new Error("Choose a match file first.");
      const id = rulesheet.files.length ? (await api.upload("games", rulesheet.files[0])).id : game.value;
      location.hash = `#/match/${(await api.upload("records", record.files[0], { game: id })).id}`;
    } catch (failure) {
      Object.assign(problem, { textContent: failure.message, hidden: false });
    }
  }

  const field = (text, input) => h("label", {}, h("span", {}, text), input);
  return panel(
    "Open a match file",
    h(
      "p",
      { class: "quiet" },
      "A record of this program, or a match of ggp-base. That has no rules in it, so give them too.",
    ),
    h(
      "div",
      { class: "fields" },
      field("Match", record),
      field("Rulesheet", rulesheet),
      field("or a game", game),
      action("Open", {}, open),
    ),
    problem,
  );
}
