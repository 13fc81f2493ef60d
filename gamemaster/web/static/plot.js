// The goal that each searching player expected, step by step.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, PAD] = [340, 120, 28, 8];

/** Null if no player has said. */
export function plot(match, step, seek) {
  const steps = Math.max(1, match.steps);
  const x = (at) => LEFT + (at / steps) * (WIDTH - LEFT - PAD);
  const y = (goal) => PAD + (1 - Math.min(100, Math.max(0, goal)) / 100) * (HEIGHT - 2 * PAD);

  function line(seat) {
    // A player gives little thought to a move that is forced, so its value there is left out.
    const counts = (at) => match.values[at][seat] !== null && match.choosers[at].includes(seat);
    const points = match.values.flatMap((values, at) => (counts(at) ? [`${x(at + 1)} ${y(values[seat])}`] : []));
    const d = `M${points[0]}L${points.join(" ")}`;
    return (
      points.length > 0 && [
        svg("path", { class: "edge", d }),
        svg("path", { class: "curve", d, stroke: match.colours[seat] }),
      ]
    );
  }

  function onclick(event) {
    const box = event.currentTarget.getBoundingClientRect();
    seek(Math.round(((((event.clientX - box.left) / box.width) * WIDTH - LEFT) / (WIDTH - LEFT - PAD)) * steps));
  }

  const lines = match.roles.map((_, seat) => line(seat)).filter(Boolean);
  const level = (goal) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(goal)}H${WIDTH - PAD}` }),
    svg("text", { x: LEFT - 6, y: y(goal) }, String(goal)),
  ];
  const cursor = svg("path", { class: "cursor", d: `M${x(step)} ${PAD}V${HEIGHT - PAD}` });
  const attributes = {
    class: "plot",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "Expected goals",
    onclick,
  };
  return lines.length ? svg("svg", attributes, [0, 50, 100].map(level), cursor, lines) : null;
}
