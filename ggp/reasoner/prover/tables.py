"""What the prover remembers, and how it answers a goal, recursive or not."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

from ggp.core.terms import parts_of
from ggp.errors import LimitError
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import DOES, TRUE, Relation, written_name
from ggp.wording import printable

MAX_TERM_CHARACTERS = 50_000
MAX_ANSWERS = 2_000_000

Row: TypeAlias = tuple[str, ...]
Mode: TypeAlias = tuple[bool, ...]
"""For each argument, whether the caller gives its value. Those values are the *key*; the others make up a row."""
Family: TypeAlias = tuple[Relation, Relation | None]
"""Stored rows: the facts of a relation, or the `true` or `does` terms that have a given name and arity."""
Table: TypeAlias = dict[Row, Collection[Row]]
RuleFunction: TypeAlias = Callable[..., None]


def too_many_answers(relation: Relation) -> NoReturn:
    """Refuse a relation that goes past the limit."""
    raise LimitError(f"{written_name(relation)} goes past the limit of {MAX_ANSWERS:,} answers")


class PartsOfTerms(dict[str, Row]):
    """A cache from a term's text to its name and arguments."""

    def __missing__(self, text: str) -> Row:
        parts = parts_of(text)
        self[text] = parts
        return parts


class TermsOfParts(dict[Row, str]):
    """A cache from a name and arguments to the term's text."""

    def __missing__(self, parts: Row) -> str:
        text = f"({' '.join(parts)})"
        if len(text) > MAX_TERM_CHARACTERS:
            raise LimitError(
                f"a term grows past the limit of {MAX_TERM_CHARACTERS:,} characters: {printable(text, 60)}"
            )
        self[parts] = text
        return text


@dataclass(eq=False)
class Index:
    """Stored rows, looked up by key."""

    family: Family
    mode: Mode
    level: Level

    def build(self, rows: Iterable[Row]) -> Table:
        if not any(self.mode):
            return {(): list(rows)}
        given = [i for i, is_given in enumerate(self.mode) if is_given]
        wanted = [i for i, is_given in enumerate(self.mode) if not is_given]
        if not wanted:
            return dict.fromkeys(rows, ((),))
        table: dict[Row, Any] = {}
        for row in rows:
            table.setdefault(tuple([row[i] for i in given]), []).append(tuple([row[i] for i in wanted]))
        return table


@dataclass(eq=False)
class Procedure:
    """The rules of a relation, for one mode. They are compiled when first called."""

    relation: Relation
    mode: Mode
    level: Level
    recursive: bool
    facts: Index | None
    compile: Callable[["Procedure"], list[RuleFunction]]

    @cached_property
    def rules(self) -> list[RuleFunction]:
        return self.compile(self)

    @cached_property
    def is_test(self) -> bool:
        return all(self.mode)


@dataclass
class Memory:
    """The rows of one level, and everything that has been derived from them."""

    families: Mapping[Family, Sequence[Row]]
    tables: defaultdict[Index | Procedure, Table] = field(default_factory=lambda: defaultdict(dict))


def state_memory(facts: Iterable[str], parts: PartsOfTerms) -> Memory:
    """The rows of `true` for a state."""
    families: dict[Family, list[Row]] = defaultdict(list)
    for fact in facts:
        row = parts[fact]
        families[TRUE, (row[0], len(row) - 1)].append(row[1:])
    families[TRUE, None] = [(fact,) for fact in facts]
    return Memory(families)


def moves_memory(moves: Iterable[tuple[str, str]], parts: PartsOfTerms) -> Memory:
    """The rows of `does` for a joint move."""
    families: dict[Family, list[Row]] = defaultdict(list)
    for role, move in moves:
        row = parts[move]
        families[DOES, (row[0], len(row) - 1)].append((role, *row[1:]))
        families[DOES, None].append((role, move))
    return Memory(families)


class Scope:
    """One state and one joint move, as compiled rules see them."""

    def __init__(self, static: Memory, state: Memory, moves: Memory) -> None:
        self.memories = (static, state, moves)

    def stored(self, index: Index) -> Table:
        memory = self.memories[index.level]
        if index not in memory.tables:
            memory.tables[index] = index.build(memory.families.get(index.family, ()))
        return memory.tables[index]

    def table(self, procedure: Procedure) -> Table:
        return self.memories[procedure.level].tables[procedure]

    def call(self, procedure: Procedure, key: Row) -> Collection[Row]:
        """The answers to a goal. They are remembered for as long as what they depend on stays the same."""
        table = self.memories[procedure.level].tables[procedure]
        known = table.get(key)
        if known is not None:
            return known
        if procedure.recursive:
            return _Fixpoint(self).solve(procedure, key)
        rows = set(self.stored(procedure.facts).get(key, ())) if procedure.facts else set()
        for rule in procedure.rules:
            if rows and procedure.is_test:
                break
            rule(self, rows, key)
        table[key] = rows
        return rows


class _Subgoal:
    """A recursive call that is still being answered, and the half-run rules that wait for its answers."""

    def __init__(self, fixpoint: "_Fixpoint") -> None:
        self.fixpoint = fixpoint
        self.rows: set[Row] = set()
        self.delivered: list[Row] = []
        self.fresh: list[Row] = []
        self.waiting: list[tuple[RuleFunction, _Subgoal, Row]] = []

    def __len__(self) -> int:
        return len(self.rows)

    def add(self, row: Row) -> None:
        if row not in self.rows:
            self.rows.add(row)
            if not self.fresh:
                self.fixpoint.tasks.append((self.deliver, ()))
            self.fresh.append(row)

    def wait(self, procedure: Procedure, key: Row, rest: RuleFunction, values: Row) -> None:
        """Run the rest of a rule on each answer to a recursive call, now or whenever it is found."""
        scope = self.fixpoint.scope
        known = scope.table(procedure).get(key)
        if known is None:
            callee = self.fixpoint.subgoal(procedure, key)
            callee.waiting.append((rest, self, values))
            known = callee.delivered
        if known:
            rest(scope, self, known, *values)

    def deliver(self) -> None:
        fresh = self.fresh
        self.fresh = []
        self.delivered += fresh
        self.fixpoint.count_answers(len(fresh))
        for rest, caller, values in self.waiting.copy():
            rest(self.fixpoint.scope, caller, fresh, *values)


class _Fixpoint:
    """The least fixed point, from a work list: each answer reaches each waiting rule once, and nothing recurses."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.tasks: list[tuple[Callable[..., None], tuple[object, ...]]] = []
        self._subgoals: dict[tuple[Procedure, Row], _Subgoal] = {}
        self._answers = 0

    def subgoal(self, procedure: Procedure, key: Row) -> _Subgoal:
        subgoal = self._subgoals.get((procedure, key))
        if subgoal is None:
            subgoal = _Subgoal(self)
            self._subgoals[procedure, key] = subgoal
            self.tasks += [(rule, (self.scope, subgoal, key)) for rule in procedure.rules]
            if procedure.facts:
                for row in self.scope.stored(procedure.facts).get(key, ()):
                    subgoal.add(row)
        return subgoal

    def count_answers(self, more: int) -> None:
        self._answers += more
        if self._answers > MAX_ANSWERS:
            too_many_answers(next(iter(self._subgoals))[0].relation)

    def solve(self, procedure: Procedure, key: Row) -> set[Row]:
        answers = self.subgoal(procedure, key).rows
        while self.tasks:
            task, args = self.tasks.pop()
            task(*args)
        for (finished, finished_key), subgoal in self._subgoals.items():
            self.scope.table(finished)[finished_key] = subgoal.rows
            subgoal.waiting.clear()  # Without cycles of references, this is freed with no garbage collection.
        self._subgoals.clear()
        return answers
