// Making a move by clicking cells: a piece, say, and then where it goes.

import { h, replace, svg, withoutBrackets } from "./dom.js";

export class Picker {
  /** Holds the moves that the clicks so far fit, when they are not enough to tell which is meant. */
  menu = h("div", { class: "menu" });
  #path = [];
  #marks = svg("g");
  #preview = svg("g");

  constructor(picture, choices, play) {
    Object.assign(this, { picture, choices: choices.filter((choice) => choice.cells.length > 0), play });
    const target = (cell) =>
      svg("rect", {
        class: "hit",
        x: cell.x,
        y: cell.y,
        width: 100,
        height: 100,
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
    const [first] = this.choices[0]?.cells ?? [];
    const isForced = first && this.choices.every(({ cells }) => cells.length > 1 && cells[0] === first);
    this.#select(isForced ? [first] : []);
  }

  preview(cells) {
    replace(
      this.#preview,
      cells.map((id) => this.picture.square(id, { class: "preview" })),
    );
  }

  /** Anywhere in a column stands for the cell where a piece would land. */
  #aim(cell) {
    const inColumn = (choice) => choice.is_column && this.picture.cells.get(choice.cells[0])?.column === cell.column;
    return this.choices.find(inColumn)?.cells[0] ?? cell.id;
  }

  #fitting(path) {
    return this.choices.filter(({ cells }) => path.every((id, place) => cells[place] === id));
  }

  /** Two cells may come in either order, as the ends of a line have none. */
  #click(cell) {
    const [id, path] = [this.#aim(cell), this.#path];
    const backwards = path.length === 1 && this.#fitting([id, path[0]]).some(({ cells }) => cells.length === 2);
    if (this.#fitting([...path, id]).length) this.#select([...path, id]);
    else if (backwards) this.#select([id, path[0]]);
    else if (
      path[0] !== id &&
      this.choices.some(({ cells }) => cells[0] === id || (cells.length === 2 && cells[1] === id))
    )
      this.#select([id]);
    else this.cancel();
  }

  #select(path) {
    const fitting = this.#fitting((this.#path = path));
    const whole = fitting.filter(({ cells }) => cells.length === path.length);
    if (whole.length === 1 && fitting.length === 1) return this.play(whole[0].move);
    const next = new Set(fitting.map(({ cells }) => cells[path.length]).filter(Boolean));
    const taken = new Set(this.picture.scene.pieces.filter((piece) => !piece.end).map((piece) => piece.cell));
    const mark = (id) => {
      const cell = this.picture.cells.get(id);
      if (taken.has(id)) return this.picture.square(id, { class: "open" });
      return cell && svg("circle", { class: "free", cx: cell.x + 50, cy: cell.y + 50, r: 8 });
    };
    replace(
      this.#marks,
      path.map((id) => this.picture.square(id, { class: "selected" })),
      [...next].map(mark),
    );
    replace(
      this.menu,
      whole.map(({ move }) => h("button", { type: "button", onclick: () => this.play(move) }, withoutBrackets(move))),
    );
    const columns = new Set(
      fitting.filter((choice) => choice.is_column).map(({ cells }) => this.picture.cells.get(cells[0])?.column),
    );
    [...this.picture.cells.values()].forEach((cell, number) => {
      this.targets[number].classList.toggle("live", next.has(cell.id) || columns.has(cell.column));
    });
  }
}
