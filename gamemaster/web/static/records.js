// The lists of matches and tournaments.

import { address, setQuery } from "./address.js";
import { withTimes } from "./dates.js";
import { counted, h, heading, panel, replace } from "./dom.js";
import { Filters } from "./filters.js";
import { fileOpener } from "./opener.js";
import { matchRows, tournamentRows } from "./rows.js";
import { Steady } from "./steady.js";

export async function recordsPage(root, api, _id, firstQuery) {
  const [above, found, folder] = [new Steady({ class: "stack" }), new Steady({ class: "stack" }), h("p")];
  const filters = new Filters(firstQuery, (query) => {
    setQuery(query);
    ask(query);
  });
  let shownQuery;

  function show(records, query) {
    folder.textContent = records.folder
      ? `In ${records.folder}`
      : "Kept until the server stops. Give gamemaster web a folder to save them.";
    filters.offer(records);
    const isAsked = query !== shownQuery;
    above.show(() => [unlisted(records), !isNarrowed(query) && tournaments(records)], { isAsked });
    found.show(() => results(records, query), { isAsked });
    shownQuery = query;
  }

  const showing = api.keepShowing("records", firstQuery, show, withTimes);
  const [ask, { games }] = await Promise.all([showing, api.get("games")]);
  const matches = panel("Matches", filters.element, found.element);
  replace(
    root,
    heading("Matches", folder),
    h("div", { class: "stack" }, fileOpener(api, games), above.element, matches),
  );
}

const isNarrowed = (query) => Object.values(query).some(Boolean);

const tournaments = (records) =>
  records.tournaments.length > 0 && panel("Tournaments", tournamentRows(records.tournaments));

function unlisted({ problems, problem_count }) {
  const more = problem_count > problems.length && `and ${(problem_count - problems.length).toLocaleString()} more`;
  return (
    problem_count > 0 &&
    h(
      "details",
      { "data-key": "unlisted" },
      h("summary", {}, `${counted(problem_count, "file")} cannot be listed`),
      h("div", { class: "problem mild" }, [...problems, more].filter(Boolean).join("\n")),
    )
  );
}

function results({ matches, total, all, unread, page, pages }, query) {
  if (all + unread === 0)
    return h("p", { class: "quiet" }, "None yet. ", h("a", { href: "#/" }, "Pick a game"), " to play or to watch.");
  const link = (text, to) =>
    to >= 1 && to <= pages && h("a", { href: address("matches", "", { ...query, page: to }), "data-key": text }, text);
  const count = [
    h("b", {}, counted(total, "match", "matches")),
    total < all && ` of ${all.toLocaleString()}`,
    unread > 0 && `, with ${counted(unread, "file")} still to be read`,
  ];
  return [
    h("p", { class: "total" }, h("span", {}, count), isNarrowed(query) && h("a", { href: "#/matches" }, "Show all")),
    matchRows(matches),
    pages > 1 &&
      h(
        "p",
        { class: "pages" },
        link("Newer", page - 1),
        h("span", {}, `Page ${page} of ${pages}`),
        link("Older", page + 1),
      ),
  ];
}
