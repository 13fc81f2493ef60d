// The fields that narrow the list of matches.

import { field, h, replace, titled } from "./dom.js";

const RESULTS = {
  won: "Won",
  drawn: "Drawn or shared",
  lost: "Lost",
  finished: "Finished",
  live: "Live",
  stopped: "Stopped",
  broken: "Broken off",
  unknown: "Unknown",
};
const TYPING_MILLISECONDS = 150;

export class Filters {
  #selects = new Map();
  #timer;

  /** `onChange` gets the new query. */
  constructor(query, onChange) {
    Object.assign(this, { query, onChange });
    const select = (name, label) => {
      this.#selects.set(name, h("select", { name, onchange: (event) => this.#set(name, event.target.value) }));
      return field(label, this.#selects.get(name));
    };
    const onTyping = (event) => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(
        () => this.element.isConnected && this.#set("q", event.target.value),
        TYPING_MILLISECONDS,
      );
    };
    const onErrors = (event) => this.#set("errors", event.target.checked ? "1" : "");
    this.element = h(
      "search",
      { class: "fields filters" },
      field("Search", h("input", { type: "search", name: "q", value: query.q, oninput: onTyping })),
      select("game", "Game"),
      select("player", "Player"),
      query.role && select("role", "As"),
      select("opponent", "Against"),
      select("result", "Result"),
      select("tournament", "Tournament"),
      h(
        "label",
        { class: "check" },
        h("input", { type: "checkbox", name: "errors", checked: Boolean(query.errors), onchange: onErrors }),
        "With errors",
      ),
    );
  }

  /** Offer all that the records have. A menu that is in use is left as it is. */
  offer({ games, players, tournaments }) {
    const people = players.map((player) => [player, player]);
    const offers = {
      game: games.map((game) => [game, titled(game)]),
      player: people,
      role: [],
      opponent: people,
      result: Object.entries(RESULTS),
      tournament: [["none", "None"], ...tournaments.map(({ id, name }) => [id, name]).sort()],
    };
    for (const [name, select] of this.#selects) {
      const [chosen, options] = [this.query[name] ?? "", [["", "Any"], ...offers[name]]];
      if (!options.some(([value]) => value === chosen)) options.push([chosen, chosen]);
      if (select === document.activeElement || select.offered === (select.offered = JSON.stringify(options))) continue;
      replace(
        select,
        options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
      );
    }
  }

  #set(name, value) {
    this.query = { ...this.query, [name]: value, page: "" };
    this.onChange(this.query);
  }
}
