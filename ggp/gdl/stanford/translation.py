"""A sheet in the dialect as standard sentences, each of which keeps the position of what it came from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ggp.core.source import TOP, Position, Problem, error, warning
from ggp.core.terms import parts_of
from ggp.gdl.infix import InfixFault
from ggp.gdl.names import Names
from ggp.gdl.nodes import Node, form, rule_of
from ggp.gdl.notation import InfixNotation
from ggp.gdl.numbers.built_ins import BuiltIn, Count
from ggp.gdl.numbers.tables import Tabulation
from ggp.gdl.rules import BASE, INIT, ROLE, TERMINAL, Relation
from ggp.gdl.shape import head_and_body, keyword
from ggp.gdl.stanford.calls import Calls
from ggp.gdl.stanford.conditions import GOAL, Conditions
from ggp.gdl.stanford.control import CONTROL, has_one_mover
from ggp.gdl.stanford.outline import LEGAL, Effect, Outline, relation_of
from ggp.gdl.stanford.scope import FREE, GROUND, UNUSED, BodyScope, uses_in
from ggp.gdl.stops import TWO_GOALS, TWO_MOVERS, StopRule, with_stops
from ggp.gdl.terms import Expr, args_of, compound, may_unify, name_of

_ACTION = ("action", 1)
_GOAL_OF_A_ROLE = ("goal", GROUND, FREE)  # The manager asks for one role at a time.
NOOP = "noop"
"""The move of a role that is not in control."""


class Translation(InfixNotation):
    """The sentences and the problems of a sheet, and the way between their terms and the author's."""

    has_operations = True

    def __init__(self, written: Sequence[Node]) -> None:
        super().__init__(())
        names = Names(written)
        self._names = names
        self._outline = Outline(sentence.respelt(names.spellings) for sentence in written)
        self._written = names.written
        self._formulas = names.formulas
        self._role = names.of("?role")
        self._move = names.of("?move")
        self._open_places: dict[Expr, set[int]] = defaultdict(set)
        self.sentences: list[Node] = []
        self._built_ins: list[BuiltIn] = []
        is_settled = False
        while not is_settled:
            is_settled = self._translate()
        tables = Tabulation(self._built_ins, self.sentences, names)
        self.problems += tables.problems
        sentences = with_stops([*self.sentences, *tables.sentences], [*self._stops, *tables.stops])
        self.sentences = sorted(sentences, key=lambda sentence: sentence.position)

    def _translate(self) -> bool:
        """Translate the sheet once, and return whether the result stands.

        A view is taken to give every argument a value. If one turns out not to, its callers were misread, and the sheet
        must be translated again.
        """
        calls = Calls({pattern: set(places) for pattern, places in self._open_places.items()})
        self._calls = calls
        self._conditions = Conditions(self._outline, self._names, calls)
        self.problems: list[Problem] = list(self._outline.problems)
        self._stops: list[StopRule] = []
        self._ranks = 0
        self._ties: dict[int, Position] = {}  # The ranks at which the state decides which goal comes first.
        for relation in (ROLE, INIT, BASE, TERMINAL, LEGAL, _ACTION):
            self._ask_for(relation, *[FREE] * relation[1])
        self._ask_for(GOAL, *_GOAL_OF_A_ROLE[1:])
        others = [*self._legal_moves(), *self._operations(), *self._frame()]
        views = self._views()
        if self._open_places != calls.open_places:
            return False
        others += self._stops_for_ties()
        self.sentences, final = calls.merged(views, self._names)
        self.sentences += [sentence.respelt(final) for sentence in (*others, *self._goals())]
        self._stops = [StopRule(cause, [x.respelt(final) for x in conditions]) for cause, conditions in self._stops]
        self._built_ins = [
            x._replace(condition=x.condition.respelt(final)) if isinstance(x, Count) else x
            for x in self._conditions.built_ins.values()
        ]
        self.problems += self._conditions.problems
        return True

    def show(self, text: str) -> str:
        name, *args = parts_of(text)
        if (name, len(args)) == ("true", 1):
            return self.show(args[0])
        hides_its_first = (name, len(args)) in (("does", 2), ("legal", 2), (self._names.of("ranked_goal", "goal"), 3))
        return super().show(f"({name} {' '.join(args[1:])})" if hides_its_first else text)

    def term(self, node: Node) -> Node:
        return node.respelt(self._names.spellings)

    def question(self, node: Node) -> Node:
        """A question as the translated rules would have it. `next(FACT)` asks whether a fact holds after the move."""
        atom = self.term(node)
        if relation_of(atom) == ("next", 1) and ("next", 1) not in self._outline.views:
            return atom
        return atom if keyword(atom) == "distinct" else self._conditions.atom(atom)

    def _in_control(self, at: Position, role: str = "") -> Node:
        atom = form(at, "control", role or self._role)
        (way,) = self._conditions.all_of([atom], BodyScope(uses_in([atom, atom])))
        return way.passed[0]

    def _ask_for(self, relation: Relation, *states: str) -> None:
        sentences = self._outline.views.get(relation)
        if sentences:
            head, _ = head_and_body(sentences[0])
            self._calls.name_for(compound(relation[0], *states), self._conditions.view_name(head))

    def _views(self) -> dict[Expr, list[Node]]:
        """The rules for each way in which a view is called. One that nobody calls is taken to be given every value."""
        rules: dict[Expr, list[Node]] = {}
        uncalled = dict.fromkeys(self._outline.views)
        while True:
            for pattern in self._calls:
                if pattern not in rules:
                    relation = (name_of(pattern), len(args_of(pattern)))
                    uncalled.pop(relation, None)
                    rules[pattern] = list(self._view(relation, pattern))
            if not uncalled:
                return rules
            relation = next(iter(uncalled))
            self._ask_for(relation, *[GROUND] * relation[1])

    def _view(self, relation: Relation, pattern: Expr) -> Iterator[Node]:
        ranks: dict[tuple[int, ...], int] = {}
        for number, (head, body) in enumerate(map(head_and_body, self._outline.views[relation])):
            at = head.position
            name = self._calls.name_for(pattern, self._conditions.view_name(head))
            scope = BodyScope.called_with(pattern, head, body)
            if pattern == _GOAL_OF_A_ROLE:
                role = head.items[1]
                scope.sought = head.items[2]
                if role.variables:
                    scope.passed.append(form(at, "role", role))
            for way in self._conditions.all_of(body, scope):
                rank = ranks.setdefault((number, *way.choices), len(ranks) + 1)
                if pattern == _GOAL_OF_A_ROLE and way.sought is None:
                    self._ties[rank] = at
                answer = self._answer(way.resolved(head), pattern, way)
                ranking = [str(rank)] if relation == GOAL else []
                yield rule_of(form(at, name, *ranking, *answer), *way.passed)
        if pattern == _GOAL_OF_A_ROLE:
            self._ranks = len(ranks)

    def _answer(self, head: Node, pattern: Expr, way: BodyScope) -> Iterator[Node]:
        """The arguments of a head. One that gets no value, where the caller wants none, is given one."""
        for place, (arg, state) in enumerate(zip(head.items[1:], args_of(pattern), strict=True)):
            if state == UNUSED and not way.is_ground(arg):
                yield form(arg.position, self._names.of("anything", "_"))
                continue
            if not way.is_ground(arg):
                self._open_places[pattern].add(place)
            yield arg

    def _legal_moves(self) -> Iterator[Node]:
        at = self._position_of(LEGAL)
        role = self._role
        move = self._move
        if CONTROL not in (*self._outline.facts, *self._outline.views) and not self._outline.is_open:
            self.problems.append(error(at, "no role is in control: a game needs a fact such as init(control(white))"))
        is_role = form(at, "role", role)
        in_control = self._in_control(at)
        yield rule_of(form(at, "legal", role, move), in_control, self._conditions.atom(form(at, "legal", move)))
        yield rule_of(form(at, "legal", role, NOOP), is_role, form(at, "not", in_control))
        if not has_one_mover(self._outline):
            other = self._names.of("?other")
            both = [is_role, in_control, form(at, "role", other), self._in_control(at, other)]
            self._stops.append(StopRule(form(at, TWO_MOVERS), [*both, form(at, "distinct", role, other)]))
        if _ACTION in self._outline.views:
            at = self._position_of(_ACTION)
            yield rule_of(form(at, "input", role, move), is_role, form(at, "action", move))
            yield rule_of(form(at, "input", role, NOOP), is_role)

    def _goals(self) -> Iterator[Node]:
        """The rules for `goal`. The author's first rule that gives a role a goal counts, and without any it is 0."""
        at = self._position_of(GOAL)
        role = self._role
        names = self._names
        count = self._ranks
        rank = names.of("?rank")
        earlier = names.of("?earlier")
        value = names.of("?value")
        ranked = names.of("ranked_goal", "goal")
        settled = names.of("has_goal_before")
        after = names.of("rank_after")
        yield from (form(at, after, str(number), str(number + 1)) for number in range(1, count + 1))
        is_settled = form(at, settled, rank, role)
        step = form(at, after, earlier, rank)
        yield rule_of(is_settled, step, form(at, ranked, earlier, role, value))
        yield rule_of(is_settled, step, form(at, settled, earlier, role))
        yield rule_of(form(at, "goal", role, value), form(at, ranked, rank, role, value), form(at, "not", is_settled))
        has_any = form(at, settled, str(count + 1), role)
        yield rule_of(form(at, "goal", role, "0"), form(at, "role", role), form(at, "not", has_any))

    def _stops_for_ties(self) -> Iterator[Node]:
        """Stop the game where a rule gives two goals. A stopped state is not terminal, so `terminal` is renamed."""
        if not self._ties or TERMINAL not in self._outline.views:
            return
        at = self._position_of(TERMINAL)
        role = self._role
        names = self._names
        is_over = names.of("is_over", "terminal")
        self._calls.rename("terminal", is_over)
        yield rule_of(form(at, "terminal"), form(at, is_over))
        values = names.variables(2)
        for rank, at in self._ties.items():
            goals = [form(at, names.of("ranked_goal", "goal"), str(rank), role, value) for value in values]
            counts = form(at, "not", form(at, names.of("has_goal_before"), str(rank), role))
            differ = form(at, "distinct", *values)
            self._stops.append(StopRule(form(at, TWO_GOALS), [form(at, is_over), *goals, counts, differ]))

    def _operations(self) -> Iterator[Node]:
        outline = self._outline
        calls = [effect.term for effect in outline.effects if not effect.deletes and outline.may_call(effect.term)]
        called = {relation_of(term): term for term in calls}
        for effect in outline.effects:
            yield from self._effect(effect, is_called=relation_of(effect.head) in called)
        for relation, term in called.items():
            general = self._general(relation, term.position)
            if any(may_unify(general.to_expr(), move.to_expr()) for move in outline.moves):
                yield rule_of(self._call(general), *self._made(general))
            if any(outline.may_add_itself(call) for call in calls if relation_of(call) == relation):
                yield from self._unmatched(general, [self._call(general)])
        for move in {move.to_expr(): move for move in outline.moves if outline.may_add_itself(move)}.values():
            yield from self._unmatched(move, self._made(move))

    def _effect(self, effect: Effect, is_called: bool) -> Iterator[Node]:
        term = effect.term
        at = effect.term.position
        trigger = [self._call(effect.head)] if is_called else self._made(effect.head)
        if term.is_variable or keyword(term) in ("or", "and", "not"):
            raise InfixFault(at, "an effect must be a fact, its negation or an operation")
        scope = BodyScope(uses_in([effect.head, *effect.conditions, term]), set(effect.head.variables), trigger)
        for way in self._conditions.all_of(effect.conditions, scope):
            made = way.resolved(term)
            loose = next(filter(way.is_free, made.walk()), None)
            if loose:
                complaint = f"nothing gives {self.show(loose.symbol)} a value"
                problem = warning(loose.position, f"{complaint}, so this deletes nothing")
                self.problems.append(problem if effect.deletes else error(loose.position, complaint))
            elif effect.deletes:
                yield rule_of(form(at, self._names.of("deleted"), made), *way.passed)
            else:
                result = self._call(made) if self._outline.may_call(term) else form(at, "next", made)
                yield rule_of(result, *way.passed)

    def _unmatched(self, term: Node, trigger: list[Node]) -> Iterator[Node]:
        """The rules by which a move or an effect that matches no operation adds itself to the state."""
        at = term.position
        outline = self._outline
        name = self._names.of("has_operation")
        heads = [head for own in outline.heads.values() for head in own if may_unify(head.to_expr(), term.to_expr())]
        for head in heads:
            is_call = keyword(trigger[0]) != "does"
            yield rule_of(form(at, name, head), *([self._call(head)] if is_call else self._made(head)))
        unless = [form(at, "not", form(at, name, term))] if heads else []
        yield rule_of(form(at, "next", term), *trigger, *unless)

    def _frame(self) -> Iterator[Node]:
        """The frame rules: a fact stays unless it is deleted."""
        deleted = {relation_of(effect.term) for effect in self._outline.effects if effect.deletes}
        kinds = [(self._general(relation, at), relation in deleted) for relation, at in self._outline.facts.items()]
        if self._outline.is_open:
            kinds = [(form(self._position_of(INIT), self._names.of("?fact")), bool(deleted))]
        for fact, may_go in kinds:
            at = fact.position
            is_kept = form(at, "not", form(at, self._names.of("deleted"), fact))
            unless = [is_kept] if may_go else []
            yield rule_of(form(at, "next", fact), form(at, "true", fact), *unless)

    def _made(self, move: Node) -> list[Node]:
        """The conditions under which a move is made. `noop` is a real move only of the role in control."""
        does = form(move.position, "does", self._role, move)
        in_control = self._in_control(move.position)
        return [does, in_control] if may_unify(move.to_expr(), NOOP) else [does]

    def _call(self, term: Node) -> Node:
        name = keyword(term)
        return form(term.position, self._names.of(f"do_{name}", self._written[name]), *term.items[1:])

    def _general(self, relation: Relation, at: Position) -> Node:
        return form(at, relation[0], *self._names.variables(relation[1]))

    def _position_of(self, relation: Relation) -> Position:
        sentences = self._outline.views.get(relation) or self._outline.views.get(ROLE)
        return sentences[0].position if sentences else TOP
