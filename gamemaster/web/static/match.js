// One match: replayed, followed as it runs, or played.

import { address, setQuery } from "./address.js";
import { Choices } from "./choices.js";
import { dated } from "./dates.js";
import { action, h, heading, panel, replace, titled } from "./dom.js";
import { Joystick } from "./joystick.js";
import { MoveList } from "./movelist.js";
import { notify } from "./notice.js";
import { Outlook } from "./outlook.js";
import { playerCards } from "./players.js";
import { isRunning, statusLine } from "./results.js";
import { tag } from "./rows.js";
import { drawScene } from "./scene.js";
import { Seat } from "./seat.js";
import { startMatch } from "./setup.js";
import { edition, MatchSource } from "./source.js";
import { Timeline } from "./timeline.js";

const KEYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", " ": "space" };
const COMPILING = "The first match on a machine compiles the search, which may take a minute. That is done only once.";
// Safari limits how often a page may change its address.
const BETWEEN_ADDRESSES = 120;

export async function matchPage(root, api, id, query) {
  const source = new MatchSource(api, `matches/${id}`, await api.get(`matches/${id}`));
  const view = new MatchView(root, source, Number.parseInt(query.step));
  source.follow((match) => view.update(match)).catch(notify);
}

class MatchView {
  #shown = {};
  #better = null;
  #requests = { made: 0, shown: 0 };
  #addressTimer = null;

  constructor(root, source, firstStep) {
    const { api, path } = source;
    Object.assign(this, { source, api, path });
    const names = ["title", "tools", "scene", "players", "notes", "about"];
    this.parts = Object.fromEntries(names.map((name) => [name, h("div", { class: name })]));
    const { title, scene, players, notes, about } = this.parts;
    const seek = (step) => this.timeline.seek(step);
    this.timeline = new Timeline(firstStep, () => this.#show().catch(notify));
    this.seat = new Seat(api, path, () => this.timeline.follow());
    this.joystick = new Joystick(this.seat, () => (this.joystick.isPaused ? this.timeline.onStep() : seek(Infinity)));
    this.choices = new Choices(root, scene, this.seat);
    this.moveList = new MoveList(seek);
    const showBetter = (step, cells) => {
      this.#better = { step, cells };
      seek(step);
    };
    this.outlook = new Outlook(api, path, seek, (mistakes) => this.moveList.mark(mistakes), showBetter);
    this.status = h("div", { class: "status", role: "status" });
    const present = h("button", { type: "button", class: "present", onclick: () => seek(Infinity) }, "To the present");
    const banner = h("div", { class: "banner" }, this.status, present);
    const pads = [this.choices.pad, this.joystick.pad];
    this.stage = h("div", { class: "stage" }, banner, notes, scene, pads, this.timeline.element);
    const moves = panel("Moves", this.moveList.element);
    const controls = [this.joystick.element, this.choices.element, this.choices.advice.element];
    const side = [players, controls, about, this.outlook.element, moves];
    replace(root, title, h("div", { class: "arena" }, this.stage, h("div", { class: "side" }, side)));
    // Or Space would press the button that was last clicked.
    root.addEventListener("click", (event) => event.detail > 0 && event.target.closest("button")?.blur());
    addEventListener("keydown", (event) => this.#onKey(event), { signal: api.signal });
    api.signal.addEventListener("abort", () => {
      this.timeline.stop();
      clearTimeout(this.#addressTimer);
    });
  }

  update(match) {
    const [earlier, { title, tools, notes, about }] = [this.match, this.parts];
    this.match = match;
    if (!earlier || edition(match) !== edition(earlier)) {
      this.moveList.clear();
      this.outlook.clear();
      replace(title, heading(titled(match.game), particulars(match), tools));
      replace(about, match.about && panel("Rules", h("p", {}, match.about)));
    }
    if (!earlier || isRunning(match) !== isRunning(earlier)) replace(tools, this.#tools(match));
    replace(
      notes,
      match.status === "starting" && h("p", { class: "quiet belated" }, COMPILING),
      match.warnings.length > 0 && h("div", { class: "problem mild" }, match.warnings.join("\n")),
    );
    this.timeline.update(match);
    this.seat.update(match);
    this.joystick.update();
  }

  #tools(match) {
    const stop = async () => confirm("Stop this match? It cannot go on later.") && this.api.insist(`${this.path}/stop`);
    if (isRunning(match)) return [tag("live"), match.is_hosted && action("Stop", {}, stop)];
    return [
      match.is_hosted && action("Play again", { class: "primary" }, () => startMatch(this.api, match.setup)),
      !match.is_published && h("a", { class: "button", href: `/api/${this.path}/record`, download: true }, "Download"),
    ];
  }

  /** A frame is shown unless a later one has overtaken it, so that a fast match does not freeze the board. */
  async #show() {
    const [{ step }, request] = [this.timeline, ++this.#requests.made];
    this.#addressTimer ??= setTimeout(() => this.#noteStep(), BETWEEN_ADDRESSES);
    const frame = await this.source.frame(step).catch((failure) => {
      // The timeline must not name a step that the board does not show.
      if (failure.status && (this.#shown.step ?? step) !== step) this.timeline.seek(this.#shown.step);
      throw failure;
    });
    if (!frame || request < this.#requests.shown) return;
    this.#requests.shown = request;
    const { match } = this;
    if (step < match.steps) this.source.frame(step + 1).catch(() => {});
    if (frame !== this.#shown.frame) this.#paint(step, frame);
    const isPast = step < match.steps && isRunning(match) && !this.timeline.isFollowing;
    this.stage.classList.toggle("past", isPast);
    if (isPast) this.joystick.pause();
    const isPaused = this.joystick.isInUse && this.joystick.isPaused;
    this.status.textContent = isPast ? `Step ${step} of ${match.steps}` : statusLine(match, step, frame, isPaused);
    this.status.classList.toggle("final", step === match.steps && !isRunning(match));
    replace(this.parts.players, playerCards(match, step, frame));
    this.outlook.show(match, step);
    if (!this.joystick.isInUse) this.choices.offer(match, this.#shown);
    if (this.#better?.step === step) this.choices.light(this.#better.cells);
    else this.#better = null;
    this.moveList.show(match, step);
  }

  #paint(step, frame) {
    const [{ picture, parts }, earlier] = [drawScene(frame, this.match, { hasCards: true }), this.#shown];
    replace(this.parts.scene, parts).dataset.step = step;
    if (picture && earlier.picture && Math.abs(step - earlier.step) === 1) picture.animateFrom(earlier.picture);
    this.#shown = { step, frame, picture };
  }

  #noteStep() {
    const { step, isFollowing } = this.timeline;
    this.#addressTimer = null;
    setQuery({ step: isFollowing && isRunning(this.match) ? "" : (step || isRunning(this.match)) && String(step) });
  }

  /** The keys that have steered never step, until the user has turned to the replay by other means. */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=search], select")) return;
    if (this.joystick.handleKey(event)) return event.preventDefault();
    const steers = event.key in KEYS && this.seat.keys.size > 0 && this.timeline.isFollowing;
    if (event.key === " " && event.target.matches("button, summary")) return;
    if (steers) this.seat.press(KEYS[event.key], { isRepeat: event.repeat });
    else if (event.key === "Escape") this.choices.putBack();
    else if (event.key === "h") this.choices.hintButton && this.choices.hintButton.click();
    else if (!this.timeline.handleKey(event.key)) return;
    event.preventDefault();
  }
}

function particulars({ tournament, number, started, startclock, playclock, has_people }) {
  const back = tournament
    ? [number && `Match ${number} of `, h("a", { href: address("tournament", tournament.id) }, tournament.name)]
    : h("a", { href: address("matches") }, "All matches");
  const clocks = playclock > 0 && !has_people && ` · start clock ${startclock} s · play clock ${playclock} s`;
  return h("p", {}, back, ` · ${dated(started)}`, clocks);
}
