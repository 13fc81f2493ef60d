// Expected goals, step by step.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, PAD] = [340, 120, 28, 8];

/** What each searching player said. It gives little thought to a forced move, so its value there is left out. */
export function statedCurves(match) {
  const counts = (at, seat) => match.values[at][seat] !== null && match.choosers[at].includes(seat);
  return match.roles.map((_, seat) =>
    match.values.flatMap((row, at) => (counts(at, seat) ? [[at + 1, row[seat]]] : [])),
  );
}

/** `curves` has a list of points `[step, goal]` for each role, and `marks` is one more. Null if all are empty. */
export function plot(match, curves, step, seek, marks = []) {
  const steps = Math.max(1, match.steps);
  const x = (at) => LEFT + (at / steps) * (WIDTH - LEFT - PAD);
  const y = (goal) => PAD + (1 - Math.min(100, Math.max(0, goal)) / 100) * (HEIGHT - 2 * PAD);

  function line(curve, seat) {
    const points = curve.map(([at, goal]) => `${x(at)} ${y(goal)}`);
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

  const lines = curves.map(line).filter(Boolean);
  const level = (goal) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(goal)}H${WIDTH - PAD}` }),
    svg("text", { x: LEFT - 6, y: y(goal) }, String(goal)),
  ];
  const cursor = svg("path", { class: "cursor", d: `M${x(step)} ${PAD}V${HEIGHT - PAD}` });
  const dots = marks.map(([at, goal]) => svg("circle", { class: "mark", cx: x(at), cy: y(goal), r: 5 }));
  const attributes = {
    class: "plot",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "Expected goals",
    onclick,
  };
  return lines.length ? svg("svg", attributes, [0, 50, 100].map(level), cursor, lines, dots) : null;
}
