// Painting a scene's boards. ggp/boards/scene.py describes a scene.

import { classes, h, svg } from "./dom.js";
import { figure, isLight } from "./figures.js";

const LARGEST_CELL = 150;
// Wide enough that no line seems to go on from one board to the next.
const GAP_BETWEEN_BOARDS = 90;
const FEW_LOOKS = 8; // A longer legend may scroll, and so takes the focus.
const GROUND = ["tile", "shade"];
const COLOURS = { checkered: "#ecd9b4" };
// The shape of a cell, from the top left of the square round it.
const OUTLINES = { hexagons: "m50-7.7 50 28.8v57.8l-50 28.8-50-28.8v-57.8z", graph: "m50 4a46 46 0 1 0 .1 0z" };

/** The boards as one picture. `cells` finds a cell's place, and `overlay` is for marks above the pieces. */
export class BoardPicture {
  cells = new Map();
  overlay = svg("g", { class: "overlay" });
  #standing = [];

  /** `line` has the cells that have ended the game. */
  constructor(scene, { isSmall = false, line = [] } = {}) {
    this.scene = scene;
    const [{ chart }] = scene.boards;
    const { grounds, size } = chart ? this.#chart(chart, isSmall) : this.#grids(isSmall);
    const colour = scene.colour ?? COLOURS[scene.style];
    const attributes = {
      class: `board ${scene.style} ${colour && !isLight(colour) ? "on-dark" : ""}`,
      viewBox: `0 0 ${size.join(" ")}`,
      role: "img",
      "aria-label": "The board",
      style: {
        "--ratio": size[0] / size[1],
        "--widest": `${(size[0] * LARGEST_CELL) / 100}px`,
        "--board": colour ?? "",
      },
    };
    const unknown = scene.unknown.filter((id) => this.cells.has(id)).map((id) => questionMark(this.cells.get(id)));
    const winning = line.map((id) => this.mark(id, { class: "winning" }));
    this.element = svg("svg", attributes, grounds, unknown, this.#pieces(), winning, this.overlay);
  }

  /** An outline on a cell, for `overlay`. */
  mark(id, attributes) {
    const cell = this.cells.get(id);
    if (cell && this.scene.style in OUTLINES) return this.wholeCell(cell, attributes);
    return cell && svg("rect", { x: cell.x + 3, y: cell.y + 3, width: 94, height: 94, rx: 10, ...attributes });
  }

  wholeCell({ x, y }, attributes) {
    return svg("path", { d: `M${x} ${y}${OUTLINES[this.scene.style] ?? "h100v100h-100z"}`, ...attributes });
  }

  /** A piece that is new slides in from the nearest one of its kind that has gone, or else it grows. */
  animateFrom(earlier) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const keys = (picture) => new Set(picture.#standing.map((piece) => piece.key));
    const [before, now] = [keys(earlier), keys(this)];
    const gone = earlier.#standing.filter((piece) => !now.has(piece.key));
    for (const { element, cell, kind } of this.#standing.filter((piece) => !before.has(piece.key))) {
      const distance = (other) => Math.hypot(other.cell.x - cell.x, other.cell.y - cell.y);
      const [from] = gone.filter((other) => other.kind === kind).sort((a, b) => distance(a) - distance(b));
      if (from) gone.splice(gone.indexOf(from), 1);
      const start = from
        ? `translate(${from.cell.x - cell.x}px, ${from.cell.y - cell.y}px)`
        : entrance(this.scene, cell);
      element.animate({ transform: [start, "none"] }, { duration: 180, easing: "ease-out" });
    }
  }

  #chart({ width, height, spots, lines, sides, captions, names }, isSmall) {
    for (const [id, [x, y]] of Object.entries(spots))
      this.cells.set(id, { id, x: 100 * x - 50, y: 100 * y - 50, isNamed: id in names });
    const between = (...ends) => `M${ends.flat().map((value) => 100 * value)}`;
    const side = ([colour, ...ends]) => [
      svg("path", { class: "rim", d: between(...ends) }),
      svg("path", { class: "goal-side", d: between(...ends), stroke: colour }),
    ];
    const line = ([one, other]) => svg("path", { class: "track", d: between(spots[one], spots[other]) });
    const text = (kind, words, x, y) =>
      svg("text", { class: kind, x: 100 * x, y: 100 * y, "font-size": Math.min(28, 140 / words.length) }, words);
    const grounds = [
      sides.map(side),
      lines.map(line),
      [...this.cells.values()].map((cell) => this.wholeCell(cell, { class: "spot", "data-spot": cell.id })),
      !isSmall && captions.map((caption) => text("label", ...caption)),
      !isSmall && Object.entries(names).map(([id, words]) => text("cell-name", words, ...spots[id])),
    ];
    return { grounds, size: [100 * width, 100 * height] };
  }

  #grids(isSmall) {
    const { scene } = this;
    const margin = scene.has_labels && !isSmall && scene.boards.length <= 2 ? labelSize(scene) * 1.7 : 0;
    const gap = scene.boards.length > 1 && !scene.are_joined ? GAP_BETWEEN_BOARDS : 0;
    const title = scene.boards.length > 1 && (gap > 0 || scene.boards.length <= 4) && !isSmall ? 50 : 0;
    const width = 100 * Math.max(...scene.boards.map((board) => board.columns.length)) + margin + gap + 24;
    const height = 100 * Math.max(...scene.boards.map((board) => board.rows.length)) + margin + title + gap + 24;
    const grounds = scene.boards.map((board, number) => {
      const left = (number % scene.across) * width + margin + 12;
      const top = Math.floor(number / scene.across) * height + title + 12;
      return [
        this.#ground(board, left, top),
        margin > 0 && labels(scene, board, left, top),
        title > 0 && name(board, left, top),
      ];
    });
    const size = [scene.across * width + margin - gap, Math.ceil(scene.boards.length / scene.across) * height - gap];
    return { grounds, size };
  }

  #ground(board, left, top) {
    const gaps = new Set(this.scene.gaps);
    const squares = board.rows.flatMap((row, down) =>
      board.columns.map((column, across) => {
        const [id, x, y] = [`${board.id} ${column} ${row}`, left + 100 * across, top + 100 * down];
        if (gaps.has(id)) return null;
        this.cells.set(id, { id, x, y, down, column: `${board.id} ${column}` });
        if (this.scene.style === "holes") return svg("circle", { class: "hole", cx: x + 50, cy: y + 50, r: 39 });
        if (this.scene.style === "points") return svg("circle", { class: "point", cx: x + 50, cy: y + 50, r: 8 });
        const isDark = (across + board.rows.length - down) % 2 === 1;
        return svg("rect", { class: classes({ square: true, odd: isDark }), x, y, width: 100, height: 100 });
      }),
    );
    const [width, height] = [100 * board.columns.length + 16, 100 * board.rows.length + 16];
    return [
      gaps.size === 0 && svg("rect", { class: "frame", x: left - 8, y: top - 8, width, height, rx: 14 }),
      squares,
    ];
  }

  #pieces() {
    const { pieces, looks, marked } = this.scene;
    const drawn = pieces.filter((piece) => this.cells.has(piece.cell));
    const isGround = (piece) => GROUND.includes(looks[piece.look].figure);
    const neighbours = new Map();
    for (const piece of drawn) {
      const key = this.#crowd(piece);
      neighbours.set(key, [...(neighbours.get(key) ?? []), piece]);
    }
    const paint = (piece) =>
      looks[piece.look].figure === "line" ? this.#line(piece) : this.#piece(piece, neighbours.get(this.#crowd(piece)));
    const marks = marked.map((id) => this.mark(id, { class: "marked" }));
    return [drawn.filter(isGround).map(paint), marks, drawn.filter((piece) => !isGround(piece)).map(paint)];
  }

  /** Pieces with the same key make room for each other. Hints lay theirs on top of each other instead. */
  #crowd(piece) {
    const shape = this.scene.looks[piece.look].figure;
    return this.scene.is_hinted || piece.end || [...GROUND, "dot"].includes(shape)
      ? piece.fact
      : `${piece.cell} ${shape === "badge"}`;
  }

  #piece(piece, crowd) {
    const [cell, look] = [this.cells.get(piece.cell), this.scene.looks[piece.look]];
    const end = this.cells.get(piece.end) ?? cell;
    const element = svg("g", {}, svg("g", { transform: room(look, crowd.indexOf(piece), crowd.length) }, figure(look)));
    this.#standing.push({ element, cell, kind: look.name, key: `${piece.cell} ${look.name}` });
    const transform = `translate(${(cell.x + end.x) / 2} ${(cell.y + end.y) / 2})`;
    return svg("g", { class: "piece", transform, "data-fact": piece.fact }, element);
  }

  #line(piece) {
    const [from, to] = [this.cells.get(piece.cell), this.cells.get(piece.end)];
    return to && svg("path", { class: "link", d: `M${from.x + 50} ${from.y + 50} ${to.x + 50} ${to.y + 50}` });
  }
}

const questionMark = ({ id, x, y }) => svg("text", { class: "unknown", x: x + 50, y: y + 52, "data-unknown": id }, "?");

/** The part of a cell for one of several pieces. */
function room(look, place, count) {
  if (look.figure === "badge") return `translate(${-22 * (place % 4)} 0)`;
  const across = Math.ceil(Math.sqrt(count));
  const [x, y] = [place % across, Math.floor(place / across) + (across - Math.ceil(count / across)) / 2];
  return `scale(${1 / across}) translate(${100 * x} ${100 * y})`;
}

/** On a board with holes, a disc drops in from the top. */
const entrance = (scene, cell) =>
  scene.style === "holes" ? `translateY(${-100 * cell.down}px)` : "translate(35px, 35px) scale(0.3)";

const labelSize = ({ boards: [board], across }) => 8 + 2.2 * Math.max(across * board.columns.length, board.rows.length);

function labels(scene, board, left, top) {
  const size = Math.min(labelSize(scene), 56);
  const label = (text, x, y) =>
    svg(
      "text",
      { class: "label", x, y, "font-size": Math.min(size, 130 / text.length, (3 * size) / text.length) },
      text,
    );
  return [
    board.columns.map((text, across) =>
      label(text, left + 100 * across + 50, top + 100 * board.rows.length + 10 + size),
    ),
    board.rows.map((text, down) => label(text, left - 10 - size, top + 100 * down + 50)),
  ];
}

const name = (board, left, top) =>
  svg("text", { class: "label", x: left + 50 * board.columns.length, y: top - 34, "font-size": 28 }, board.title);

/** What each kind of piece stands for. Pieces that hints gave need none. */
export function legend(scene) {
  const looks = scene.looks.filter((look) => look.figure !== "line" && !look.name.endsWith(` ${look.glyph}`));
  if (scene.is_hinted || looks.length === 0) return null;
  const [first] = looks[0].name.split(" ");
  const shared = looks.every((look) => look.name.startsWith(`${first} `)) ? first.length + 1 : 0;
  const box = (look) => (look.figure === "badge" ? "60 -8 48 48" : "0 0 100 100");
  const entry = (look) => h("li", {}, svg("svg", { viewBox: box(look) }, figure(look)), look.name.slice(shared));
  return h("ul", { class: "legend", tabindex: looks.length > FEW_LOOKS && 0 }, looks.sort((a, b) => a.name.localeCompare(b.name)).map(entry));
}
