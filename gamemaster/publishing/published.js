// A replay on a published site. It is the live page's own, with a file in the place of the server.

import { arrive, currentAddress } from "./address.js";
import { h, heading, replace } from "./dom.js";
import { matchPage } from "./match.js";
import { refusal } from "./problems.js";

/** Answers what the page of a finished match asks of an `Api`. */
class MatchFile {
  #controller = new AbortController();
  #content = null;

  get signal() {
    return this.#controller.signal;
  }

  close() {
    this.#controller.abort();
  }

  async get(path) {
    const [, id, , step] = path.split("/");
    const { match, frames } = await (this.#content ??= this.#load(id));
    return step === undefined ? match : frames[step];
  }

  async #load(id) {
    const response = await fetch(`matches/${id}.json`, { signal: this.signal });
    if (!response.ok) throw new Error("there is no such match");
    const { error, match, frames, things } = await response.json();
    if (error) throw new Error(error);
    return { match, frames: unpacked(frames, things) };
  }
}

/** A frame on file has only what has changed in its scene, and the numbers of its things. */
function unpacked(frames, things) {
  const named = (numbers) => numbers.map((number) => things[number]);
  let packed = {};
  return frames.map((frame) => {
    packed = { ...packed, ...frame.scene };
    const screen = packed.screen && { ...packed.screen, sprites: named(packed.screen.sprites) };
    return { ...frame, scene: { ...packed, pieces: named(packed.pieces), looks: named(packed.looks), screen } };
  });
}

let file;

async function route() {
  file?.close();
  file = new MatchFile();
  const { page, id, query } = currentAddress();
  if (page !== "match") return location.replace("index.html");
  arrive();
  const root = h("div", {}, h("p", { class: "loading" }, "Loading…"));
  replace(document.querySelector("main"), root);
  try {
    await matchPage(root, file, id, query);
  } catch (failure) {
    if (failure.name !== "AbortError") replace(root, heading("This cannot be shown"), refusal(failure));
  }
}

addEventListener("hashchange", route);
route();
