// What a match's status and goals come to, in words.

export const isRunning = (match) => ["starting", "running"].includes(match.status);

export const seatsOf = (match) => match.roles.map((_, seat) => seat).filter((seat) => match.roles[seat] !== "random");

export const isYou = (match, seat) => match.humans?.length === 1 && match.humans[0] === seat;

const names = (match, seats) => seats.map((seat) => match.roles[seat]).join(" and ");

const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

const UNFINISHED = { stopped: "The match was stopped", broken: "Broken off", unknown: "Result unknown" };

export function statusLine(match, step, { choosers }, isPaused) {
  const { prompt, status } = match;
  if (isPaused && status === "running") return "Press a key to go";
  if (match.score !== null && (step < match.steps || status === "running")) return `Tick ${step}`;
  if (step < match.steps && match.viewer !== null) return `As ${match.roles[match.viewer]} saw it`;
  if (step < match.steps) return choosers.length ? `${names(match, choosers)} to move` : "No role has a choice";
  if (prompt) return isYou(match, prompt.seat) ? "Your move" : `${match.roles[prompt.seat]}, your move`;
  if (status === "starting") return "The players are getting ready…";
  if (status === "running") return choosers.length ? `Waiting for ${names(match, choosers)}…` : "Waiting…";
  if (match.truncated) return "Cut off, with no result";
  return UNFINISHED[status] ?? result(match);
}

/** How a video game has ended. */
export const videoResult = ({ disqualified, goals }) =>
  disqualified ? "disqualified" : goals[0] >= 100 ? "won" : "lost";

function forfeitResult(match) {
  const left = seatsOf(match).filter((seat) => !match.forfeited.includes(match.roles[seat]));
  const best = Math.max(...left.map((seat) => match.goals[seat]));
  const winners = new Set(left.filter((seat) => match.goals[seat] === best).map((seat) => match.players[seat]));
  const forfeit = `${match.forfeited.join(" and ")} ${match.forfeited.length > 1 ? "forfeit" : "forfeits"}`;
  return winners.size === 1 ? `${[...winners][0]} wins, and ${forfeit}` : capitalized(forfeit);
}

function result(match) {
  if (match.forfeited.length > 0) return forfeitResult(match);
  if (match.score !== null) return `${capitalized(videoResult(match))}, with a score of ${match.score}`;
  const seats = seatsOf(match);
  const best = Math.max(...seats.map((seat) => match.goals[seat]));
  const winners = seats.filter((seat) => match.goals[seat] === best);
  if (seats.length === 1) return `${best >= 100 ? "Solved" : "Game over"}, with a goal of ${best}`;
  if (winners.length === seats.length) {
    if (best >= 100) return seats.length === 2 ? "Both win" : "All win";
    return best > 0 ? "A draw" : "Nobody wins";
  }
  if (winners.length > 1) return `${names(match, winners)} win`;
  return isYou(match, winners[0]) ? "You win!" : `${match.players[winners[0]]} wins as ${names(match, winners)}`;
}
