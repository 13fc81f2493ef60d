// Choosing the page by the address.

import { arrive, currentAddress } from "./address.js";
import { Api } from "./api.js";
import { h, heading, replace } from "./dom.js";
import { gamesPage } from "./games.js";
import { matchPage } from "./match.js";
import { clearNotices } from "./notice.js";
import { refusal } from "./problems.js";
import { recordsPage } from "./records.js";
import { setupPage } from "./setup.js";
import { tournamentPage } from "./tournament.js";

const PAGES = { game: setupPage, matches: recordsPage, match: matchPage, tournament: tournamentPage };

let api;

async function route() {
  api?.close();
  api = new Api();
  clearNotices();
  const [{ page, id, query }, scrolled] = [currentAddress(), arrive()];
  const root = h("div", {}, h("p", { class: "loading" }, "Loading…"));
  replace(document.querySelector("main"), root);
  const section = ["", "game"].includes(page) ? "#/" : "#/matches";
  for (const link of document.querySelectorAll("nav a")) link.classList.toggle("current", link.hash === section);
  try {
    await (Object.hasOwn(PAGES, page) ? PAGES[page] : gamesPage)(root, api, id, query);
    scrollTo(0, scrolled);
  } catch (failure) {
    if (failure.name !== "AbortError") replace(root, heading("This cannot be shown"), refusal(failure));
  }
}

addEventListener("hashchange", route);
route();
