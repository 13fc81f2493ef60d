// Making a move by clicking cells: a piece, say, and then where it goes.

import { h, replace, svg, withoutBrackets } from "./dom.js";

export class Picker {
  /** Holds the moves that the clicks so far fit, when they are not enough to tell which is meant. */
  menu = h("div", { class: "menu" });
  #path = [];
  #marks = svg("g");
  #preview = svg("g");

  constructor(picture, choices, play) {
    // A move with a shortcut can be clicked in two ways.
    const ways = choices.flatMap((choice) => [choice, { ...choice, cells: choice.shortcut }]);
    Object.assign(this, { picture, ways: ways.filter((way) => way.cells.length > 0), play });
    const { pieces } = picture.scene;
    this.taken = new Set(pieces.filter((piece) => !piece.end).map((piece) => piece.cell));
    const target = (cell) =>
      picture.wholeCell(cell, {
        class: "hit",
        "data-cell": cell.id,
        onclick: () => this.#click(cell),
        onpointerenter: () =>
          this.preview(this.#fitting([...this.#path, this.#aim(cell)]).length ? [this.#aim(cell)] : []),
        onpointerleave: () => this.preview([]),
      });
    this.targets = [...picture.cells.values()].map(target);
    replace(picture.overlay, this.#marks, this.#preview, this.targets);
    this.cancel();
  }

  /** If every move starts with the same piece, as when a jump goes on, that stays selected. */
  cancel() {
    const [first] = this.ways[0]?.cells ?? [];
    const isForced = first && this.ways.every(({ cells }) => cells.length > 1 && cells[0] === first);
    this.#select(isForced ? [first] : []);
  }

  preview(cells) {
    replace(
      this.#preview,
      cells.map((id) => this.picture.mark(id, { class: "preview" })),
    );
  }

  /** Anywhere in a column stands for the cell where a piece would land. */
  #aim(cell) {
    const inColumn = (way) => way.is_column && this.picture.cells.get(way.cells[0])?.column === cell.column;
    return this.ways.find(inColumn)?.cells[0] ?? cell.id;
  }

  #fitting(path) {
    return this.ways.filter(({ cells }) => path.every((id, place) => cells[place] === id));
  }

  /** Two cells may come in either order, as the ends of a line have none. */
  #click(cell) {
    const [id, path] = [this.#aim(cell), this.#path];
    const backwards = path.length === 1 && this.#fitting([id, path[0]]).some(({ cells }) => cells.length === 2);
    const holdsAPiece = this.taken.has(path[0]) && this.#fitting(path).some(({ cells }) => cells.length > path.length);
    const startsAMove = this.#fitting([id]).some(({ cells }) => !holdsAPiece || cells.length > 1);
    const endsAMove = this.ways.some(({ cells }) => cells.length === 2 && cells[1] === id);
    if (this.#fitting([...path, id]).length) this.#select([...path, id]);
    else if (backwards) this.#select([id, path[0]]);
    else if (path[0] === id) this.cancel();
    else if (startsAMove || (endsAMove && !holdsAPiece)) this.#select([id]);
    else if (holdsAPiece) this.#refuse("That piece cannot move there.");
    else this.#refuse("No move can be made there.");
  }

  #refuse(reason) {
    this.cancel();
    this.menu.prepend(h("p", { class: "quiet", role: "alert" }, reason));
  }

  #select(path) {
    const fitting = this.#fitting((this.#path = path));
    const whole = [...new Set(fitting.filter(({ cells }) => cells.length === path.length).map(({ move }) => move))];
    if (whole.length === 1 && fitting.every(({ move }) => move === whole[0])) return this.play(whole[0]);
    const next = new Set(fitting.map(({ cells }) => cells[path.length]).filter(Boolean));
    const mark = (id) => {
      const cell = this.picture.cells.get(id);
      const hasSomethingToShow = this.taken.has(id) || this.picture.scene.unknown.includes(id) || cell?.isNamed;
      if (hasSomethingToShow) return this.picture.mark(id, { class: "open" });
      return cell && svg("circle", { class: "free", cx: cell.x + 50, cy: cell.y + 50, r: 8 });
    };
    replace(
      this.#marks,
      path.map((id) => this.picture.mark(id, { class: "selected" })),
      [...next].map(mark),
    );
    replace(
      this.menu,
      whole.map((move) => h("button", { type: "button", onclick: () => this.play(move) }, withoutBrackets(move))),
    );
    const columns = new Set(
      fitting.filter((way) => way.is_column).map(({ cells }) => this.picture.cells.get(cells[0])?.column),
    );
    [...this.picture.cells.values()].forEach((cell, number) => {
      this.targets[number].classList.toggle("live", next.has(cell.id) || columns.has(cell.column));
    });
  }
}
