// Matches and tournaments as the rows of a list.

import { address } from "./address.js";
import { dated } from "./dates.js";
import { counted, h, titled } from "./dom.js";
import { seatsOf, videoResult } from "./results.js";

const STATUSES = {
  starting: "live",
  running: "live",
  stopped: "stopped",
  broken: "broken off",
  unknown: "result unknown",
};

export const tag = (text, kind = text) => h("span", { class: `tag ${kind}` }, text);

const rows = (children) => h("div", { class: "rows", "data-list": true }, children);

export const matchRows = (matches) => rows(matches.map(matchRow));

export const tournamentRows = (tournaments) => rows(tournaments.map(tournamentRow));

/** Only one that runs has a bar. */
export function progress({ played, planned, status }) {
  const isDecided = status === "finished" && played < planned;
  return h(
    "span",
    { class: "progress" },
    tag(status, status === "running" ? "live" : status),
    status === "running" && h("progress", { max: planned, value: played }),
    isDecided
      ? `decided after ${counted(played, "match", "matches")}`
      : `${played.toLocaleString()} of ${counted(planned, "match", "matches")}`,
  );
}

const tournamentRow = (tournament) =>
  h(
    "a",
    { href: address("tournament", tournament.id), "data-key": tournament.id },
    h("b", {}, tournament.name),
    h("span", {}, `${tournament.players.join(", ")} in ${tournament.games.map(titled).join(", ")}`),
    progress(tournament),
  );

function matchRow(match) {
  const [seats, goals] = [seatsOf(match), match.status === "finished" ? match.goals : null];
  const isAhead = (seat) =>
    goals && seats.every((other) => goals[other] <= goals[seat]) && seats.some((other) => goals[other] < goals[seat]);
  const score = `${goals ? `${videoResult(match)}, ` : ""}score ${match.score}`;
  const side = (seat) =>
    h(
      "span",
      { class: isAhead(seat) ? "side-of winner" : "side-of" },
      match.players[seat],
      match.score === null ? match.goals && h("b", {}, String(match.goals[seat])) : h("b", {}, score),
    );
  const tags = [
    match.status in STATUSES && tag(match.truncated ? "cut off" : STATUSES[match.status]),
    match.erring.length > 0 && tag(counted(match.erring.length, "error"), "errors"),
    match.is_opened && tag("opened"),
  ];
  const facts = [match.tournament?.name, counted(match.steps, "step"), dated(match.started)];
  return h(
    "a",
    { href: address("match", match.id), "data-key": match.id },
    h("b", {}, match.number && h("span", { class: "quiet" }, `#${match.number} `), titled(match.game)),
    h("span", {}, seats.map(side), tags),
    h("span", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
  );
}
