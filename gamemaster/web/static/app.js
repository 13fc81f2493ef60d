// Choosing the page by the address.

import { Api } from "./api.js";
import { h, heading, replace } from "./dom.js";
import { gamesPage } from "./games.js";
import { matchPage } from "./match.js";
import { recordsPage } from "./records.js";
import { setupPage } from "./setup.js";
import { tournamentPage } from "./tournament.js";

const PAGES = { game: setupPage, matches: recordsPage, match: matchPage, tournament: tournamentPage };

let api;

async function route() {
  api?.close();
  api = new Api();
  const [, name = "", id = ""] = location.hash.split("/");
  const root = h("div", {}, h("p", { class: "loading" }, "Loading…"));
  replace(document.querySelector("main"), root);
  const section = ["", "game"].includes(name) ? "#/" : "#/matches";
  for (const link of document.querySelectorAll("nav a")) link.classList.toggle("current", link.hash === section);
  scrollTo(0, 0);
  try {
    await (Object.hasOwn(PAGES, name) ? PAGES[name] : gamesPage)(root, api, encodeURIComponent(id));
  } catch (failure) {
    if (failure.name === "AbortError") return;
    replace(root, heading("This cannot be shown"), h("pre", { class: "problem" }, failure.message));
  }
}

addEventListener("hashchange", route);
route();
