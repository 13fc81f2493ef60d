// Opening a match file from anywhere.

import { address } from "./address.js";
import { action, field, h } from "./dom.js";
import { Refusals } from "./problems.js";

export function fileOpener(api, games) {
  const refusals = new Refusals();
  const record = h("input", { type: "file", id: "record", onchange: () => (element.open = true) });
  // The rules come from a file or from a game, whichever was chosen last.
  const rulesheet = h("input", { type: "file", id: "its-rulesheet", onchange: () => (game.value = "") });
  const game = h(
    "select",
    { id: "its-game", onchange: () => (rulesheet.value = "") },
    h("option", { value: "" }, "–"),
    games.map(({ id, name }) => h("option", { value: id }, name)),
  );

  async function open() {
    const [[file], [rules]] = [record.files, rulesheet.files];
    if (!file) throw new Error("Choose a match file first.");
    const query = { name: file.name, game: game.value, rules_name: rules?.name ?? "", rules_bytes: rules?.size ?? 0 };
    const { id } = await api.upload("records", new Blob([rules ?? "", file]), query);
    location.hash = address("match", id);
  }

  const element = h(
    "details",
    { class: "opener" },
    h("summary", {}, "Open a match file"),
    h(
      "p",
      { class: "quiet" },
      "A record of this program, or a match of ggp-base. That has no rules, so give them too. ",
      "The file is shown until the server stops, and is not saved.",
    ),
    h(
      "div",
      { class: "fields" },
      field("Match", record),
      field("Rulesheet", rulesheet),
      field("or a game", game),
      action("Open", {}, () => refusals.attempt(open)),
    ),
    refusals.element,
  );
  return element;
}
