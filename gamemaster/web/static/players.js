// Who plays, whose turn it is, and how it ended.

import { classes, h, swatch } from "./dom.js";
import { counter } from "./facts.js";
import { seconds } from "./movelist.js";

const seatsOf = (match) => match.roles.map((_, seat) => seat).filter((seat) => match.roles[seat] !== "random");

const isYou = (match, seat) => match.humans?.length === 1 && match.humans[0] === seat;

export const isRunning = (match) => ["starting", "running"].includes(match.status);

export function playerCards(match, step, frame) {
  const isLast = step === match.steps;
  const movers = isLast && match.prompt ? [match.prompt.seat] : frame.choosers;
  const card = (seat) => {
    const used = match.times
      .slice(0, step)
      .map((times) => times[seat])
      .filter((time) => time !== null);
    const isThinking = isLast && match.status === "running" && movers.includes(seat) && !match.humans?.includes(seat);
    const clock = used.length > 0 && `${seconds(used.reduce((sum, time) => sum + time))} used`;
    return h(
      "div",
      { class: classes({ player: true, moving: movers.includes(seat) && !(isLast && !isRunning(match)) }) },
      swatch(match.colours[seat]),
      h(
        "div",
        {},
        h("b", {}, isYou(match, seat) ? "You" : match.players[seat]),
        h("small", {}, [match.roles[seat], clock].filter(Boolean).join(" · ")),
        frame.scene.counters.filter((each) => each.role === seat).map(counter),
      ),
      isLast && match.goals && h("span", { class: "goal" }, String(match.goals[seat])),
      isThinking && h("span", { class: "clock", style: { "animation-duration": `${match.playclock}s` } }),
    );
  };
  return seatsOf(match).map(card);
}

export function statusLine(match, step, frame) {
  const names = (seats) => seats.map((seat) => match.roles[seat]).join(" and ");
  if (step < match.steps) return frame.choosers.length ? `${names(frame.choosers)} to move` : "No role has a choice";
  if (match.prompt) return isYou(match, match.prompt.seat) ? "Your move" : `${names([match.prompt.seat])}, your move`;
  if (match.status === "starting") return "The players are getting ready…";
  if (match.status === "running") return frame.choosers.length ? `Waiting for ${names(frame.choosers)}…` : "Waiting…";
  return match.goals ? result(match, names) : "The match was stopped";
}

function result(match, names) {
  const seats = seatsOf(match);
  const best = Math.max(...seats.map((seat) => match.goals[seat]));
  const winners = seats.filter((seat) => match.goals[seat] === best);
  if (seats.length === 1) return `${best >= 100 ? "Solved" : "Game over"}, with a goal of ${best}`;
  if (winners.length === seats.length) return "A draw";
  if (winners.length > 1) return `${names(winners)} win`;
  return isYou(match, winners[0]) ? "You win!" : `${match.players[winners[0]]} wins as ${names(winners)}`;
}
