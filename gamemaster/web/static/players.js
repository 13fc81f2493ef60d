// The cards of the players: who they are, whose turn it is, and their goals.

import { classes, h, swatch } from "./dom.js";
import { counter } from "./facts.js";
import { seconds } from "./movelist.js";
import { isRunning, isYou, seatsOf } from "./results.js";

export function playerCards(match, step, frame) {
  const isLast = step === match.steps;
  const movers = isLast && match.prompt ? [match.prompt.seat] : frame.choosers;
  const card = (seat) => {
    const used = match.times
      .slice(0, step)
      .map((times) => times[seat])
      .filter((time) => time !== null);
    const isWaitedFor = isLast && match.status === "running" && movers.includes(seat);
    const isThinking = isWaitedFor && match.score === null && !match.humans?.includes(seat);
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
        !isYou(match, seat) && h("small", { class: "description" }, match.descriptions[seat]),
        frame.scene.counters.filter((each) => each.role === seat).map(counter),
      ),
      isLast && match.goals && h("span", { class: "goal" }, String(match.score ?? match.goals[seat])),
      isThinking && h("span", { class: "clock", style: { "animation-duration": `${match.playclock}s` } }),
    );
  };
  return seatsOf(match).map(card);
}
