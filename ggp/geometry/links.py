"""Which cells are neighbours, by the way that the rules step from one cell to another.

A rule of play that speaks of two cells ties them together with fixed conditions, such as `(adjacent ?x ?y ?u ?v)` or
`(succ ?x ?u)`. Those conditions alone are solved for every cell.
"""

import contextlib
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ggp.core.game import Game
from ggp.errors import LimitError
from ggp.gdl.dependencies import Level
from ggp.gdl.inputs import bound_by
from ggp.gdl.rules import DISTINCT, GOAL, LEGAL, NEXT, TERMINAL, Literal, Rule, variables_in
from ggp.gdl.terms import args_of, is_variable, substitute
from ggp.geometry.geometry import Point
from ggp.geometry.relations import fixed_relations, instances
from ggp.geometry.shapes import Row, flatten, natural
from ggp.geometry.wiring import RuleWiring, Slot, subject_of
from ggp.reasoner.game import prover_of, rules_of

MOST_NEIGHBOURS = 8
_MOST_TIES = 200
_MOST_TRIES = 5000
_MOST_CELLS_OF_A_RULE = 8

Link = frozenset[Row]
"""Two cells, each by the one or two arguments that name it."""
Step = tuple[Row, Row]


class _Tie(NamedTuple):
    """The variables of two cells in a rule, and the fixed conditions between them."""

    start: Row
    end: Row
    conditions: tuple[Literal, ...]
    is_of_a_line: bool
    """Whether the conditions name further cells, as those of a jump or a mill do."""


def steps_of_the_rules(game: Game, wiring: RuleWiring, slot: Slot, cells: Collection[Row]) -> list[set[Step]]:
    """For each way in which the rules tie a cell to a few others, those pairs of cells.

    `slot` is the first argument that names a cell in some fact. A pair may end in a cell that is not among `cells`.
    """
    size = len(next(iter(cells)))
    ties = list(dict.fromkeys(_ties(game, wiring, slot, size)))[:_MOST_TIES]

    def solved(of_lines: bool) -> list[set[Step]]:
        return [steps for tie in ties if tie.is_of_a_line == of_lines and (steps := _solve(game, tie, cells))]

    ways = solved(of_lines=False)
    linked = {cell for steps in ways if not _is_a_scan(steps, cells) for step in steps for cell in step}
    return ways if linked.issuperset(cells) else ways + solved(of_lines=True)


def neighbours_by(ways: Iterable[set[Step]], cells: Collection[Row]) -> set[Link]:
    """The links among some cells, from all the ways but those that jump or merely run through the whole board."""
    within = ({step for step in steps if step[0] in cells and step[1] in cells} for steps in ways)
    local = (steps for steps in within if steps and not _is_a_scan(steps, cells))
    kept = list(dict.fromkeys(frozenset(map(Link, steps)) for steps in local))
    for links in kept.copy():
        others = [other for other in kept if other is not links]
        if _are_jumps(links, set[Link]().union(*others)):
            kept = others
    return set[Link]().union(*kept)


def adjacency(links: Iterable[Link]) -> Mapping[Row, set[Row]]:
    """The neighbours of each cell."""
    near: dict[Row, set[Row]] = defaultdict(set)
    for one, other in links:
        near[one].add(other)
        near[other].add(one)
    return near


def are_regular(links: set[Link], points: Mapping[Row, Point]) -> bool:
    """Whether each step that one link makes on a grid is made from every linked cell."""
    cells = {points[cell]: cell for cell in adjacency(links)}
    steps = {(u - x, v - y) for (x, y), (u, v) in (map(points.__getitem__, link) for link in links)}
    pairs = ((cell, cells.get((x + across, y + up))) for (x, y), cell in cells.items() for across, up in steps)
    return all(Link((cell, other)) in links for cell, other in pairs if other)


def links_along_lines(game: Game, points: Mapping[Row, Point]) -> set[Link]:
    """The links between the cells of each straight line that a relation such as `(in_line ?id ?x ?y)` names."""
    lines = defaultdict(list)
    for relation in (relation for relation in fixed_relations(game) if relation[1] == 3 and points):
        for row in (flatten(sentence).args for sentence in instances(game, relation, frozenset())):
            for name, cell in (((relation, 0, row[0]), row[1:]), ((relation, 2, row[2]), row[:2])):
                if cell in points:
                    lines[name].append(cell)
    links = set()
    for line in lines.values():
        pairs = list(itertools.pairwise(sorted(line, key=points.__getitem__)))
        steps = [(points[b][0] - points[a][0], points[b][1] - points[a][1]) for a, b in pairs]
        if len({math.atan2(*step) for step in steps}) == 1:
            links |= {Link(pair) for pair, step in zip(pairs, steps, strict=True) if math.hypot(*step) < 2}
    return links


def ring_through(cells: Collection[Row], following: Mapping[Row, set[Row]]) -> list[Row] | None:
    """A way round that visits every cell once, if one is soon found."""
    paths = [[min(cells, key=lambda cell: natural(" ".join(cell)))]]
    for _ in range(_MOST_TRIES):
        if not paths:
            break
        path = paths.pop()
        options = following.get(path[-1], set())
        if len(path) == len(cells) and path[0] in options:
            return path
        paths += [[*path, cell] for cell in sorted(options.difference(path), reverse=True)]
    return None


def _ties(game: Game, wiring: RuleWiring, slot: Slot, size: int) -> Iterator[_Tie]:
    """The ties of all rules. Of one rule's, those that lie furthest apart in its text come first."""
    sheet = rules_of(game)
    in_play = sheet.dependencies.needed_for([LEGAL, NEXT, GOAL, TERMINAL])
    for rule in sheet.rules:
        if rule.body and rule.relation in in_play:
            fixed = [literal for literal in rule.body if sheet.dependencies.level(literal.relation) == Level.STATIC]
            is_of_play = len(fixed) < len(rule.body) or rule.relation == LEGAL
            cells = _cells_in(rule, fixed, wiring, slot, size) if fixed and is_of_play else []
            pairs = itertools.combinations(enumerate(cells[:_MOST_CELLS_OF_A_RULE]), 2)
            for (_, start), (_, end) in sorted(pairs, key=lambda pair: pair[0][0] - pair[1][0]):
                conditions = _between(start, end, cells, fixed)
                is_solvable = bound_by(conditions, start, sheet.inputs) >= variables_in(conditions)
                if is_solvable and _reached_from(start, conditions, set()).issuperset(end):
                    others = {variable for cell in cells for variable in cell}.difference(start, end)
                    yield _renamed(_Tie(start, end, conditions, not others.isdisjoint(variables_in(conditions))))


def _cells_in(rule: Rule, fixed: Sequence[Literal], wiring: RuleWiring, slot: Slot, size: int) -> list[Row]:
    """The variables that name each cell of which a rule speaks."""
    is_alike = wiring.share_values if size == 1 else wiring.share_pairs
    cells = []
    atoms = (rule.head, *(literal.atom for literal in rule.body if literal not in fixed))
    # A move may reach `legal` by way of another relation, as in `(allowed (go ?x ?y))`.
    moves = (("legal", "?role", arg) for arg in args_of(rule.head) if args_of(arg))
    for space, shape, args in map(subject_of, (*atoms, *moves)):
        for position in range(len(args) - size + 1):
            cell = args[position : position + size]
            if len(set(cell)) == size and all(map(is_variable, cell)) and is_alike(Slot(space, shape, position), slot):
                cells.append(cell)
    return list(dict.fromkeys(cells))


def _between(start: Row, end: Row, cells: Sequence[Row], fixed: Sequence[Literal]) -> tuple[Literal, ...]:
    """The fixed conditions that bear on two cells, without those that lead by way of a third."""
    own = {*start, *end}
    third = {variable for cell in cells for variable in cell} - own
    direct = [x for x in fixed if x.variables >= set(start) ^ set(end) or x.variables.isdisjoint(third)]
    reached = _reached_from(own, direct, third)
    bearing = [x for x in direct if x.variables & reached]
    bound = own | variables_in(x for x in bearing if x.binds)
    return tuple(x for x in bearing if x.variables <= bound and (x.relation != DISTINCT or x.variables <= own))


def _reached_from(variables: Iterable[str], conditions: Sequence[Literal], barred: set[str]) -> set[str]:
    """The variables to which a chain of conditions leads."""
    reached = set(variables)
    while more := variables_in(x for x in conditions if x.binds and x.variables & reached) - barred - reached:
        reached |= more
    return reached


def _renamed(tie: _Tie) -> _Tie:
    """A tie with numbered variables, so that it is solved only once however many rules have it."""
    names = dict.fromkeys([*tie.start, *tie.end, *(x for literal in tie.conditions for x in sorted(literal.variables))])
    numbered = {name: f"?{number}" for number, name in enumerate(names)}
    start, end = (tuple(map(numbered.__getitem__, cell)) for cell in (tie.start, tie.end))
    conditions = tuple(Literal(substitute(x.atom, numbered), x.positive) for x in tie.conditions)
    return _Tie(start, end, conditions, tie.is_of_a_line)


def _solve(game: Game, tie: _Tie, cells: Collection[Row]) -> set[Step]:
    """The pairs of cells that a tie allows. None count if any cell has many, as on the lines of a rook."""
    steps: set[Step] = set()
    with contextlib.suppress(LimitError):
        for cell in cells:
            found = prover_of(game).solutions(tie.conditions, dict(zip(tie.start, cell, strict=True)), frozenset())
            ends = {tuple(values[variable] for variable in tie.end) for values in found} - {cell}
            if len(ends) > MOST_NEIGHBOURS:
                return set()
            steps.update((cell, end) for end in ends)
        if len(tie.start) == 1 and bound_by(tie.conditions, (), rules_of(game).inputs) >= variables_in(tie.conditions):
            found = prover_of(game).solutions(tie.conditions, {}, frozenset())  # Play may not have met every name.
            named = ((values.get(tie.start[0]), values.get(tie.end[0])) for values in found)
            steps.update(((start,), (end,)) for start, end in named if start and end and start != end)
        return steps
    return set()


def _is_a_scan(steps: set[Step], cells: Collection[Row]) -> bool:
    """Whether the steps are one line through all the cells, along which the rules count."""
    starts, ends = map(set, zip(*steps, strict=True))
    return len(steps) == len(starts) == len(ends) == len(cells) - 1 == len(starts | ends) - 1


def _are_jumps(links: frozenset[Link], others: set[Link]) -> bool:
    """Whether the links lead over cells. A jump has one cell between its ends, or three, and a diagonal has two."""
    near = adjacency(others)
    between = [len(near[one] & near[other]) for one, other in links]
    return links.isdisjoint(others) and min(between) > 0 and 2 * sum(count % 2 for count in between) > len(between)
