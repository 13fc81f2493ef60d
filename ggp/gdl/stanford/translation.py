"""A sheet in the dialect as standard sentences, each of which keeps the position of what it came from."""

from collections.abc import Iterator, Sequence

from ggp.gdl.nodes import Node, form
from ggp.gdl.notation import InfixNotation
from ggp.gdl.rules import INIT, ROLE, TERMINAL, Relation
from ggp.gdl.shape import head_and_body, keyword, shape_errors
from ggp.gdl.source import TOP, Position, error, warning
from ggp.gdl.stanford.built_ins import Tables
from ggp.gdl.stanford.conditions import GOAL, Conditions, Scope
from ggp.gdl.stanford.names import Names
from ggp.gdl.stanford.outline import LEGAL, Effect, Outline, relation_of
from ggp.gdl.terms import may_unify, parts_of

NOOP = "noop"
"""The move of a role that is not in control."""


class Translation(InfixNotation):
    """The sentences and the problems of a sheet, and the way between their terms and the author's."""

    has_operations = True

    def __init__(self, written: Sequence[Node]) -> None:
        self._names = names = Names(written)
        self._outline = Outline(sentence.respelt(names.spellings) for sentence in written)
        self._conditions = Conditions(self._outline, names)
        self._written, self.problems = names.written, self._conditions.problems
        self._role, self._move = names.of("?role"), names.of("?move")
        sentences = [*self._views(), *self._legal_moves(), *self._goals(), *self._operations(), *self._frame()]
        tables = Tables(self._conditions.built_ins, [x for x in sentences if not shape_errors(x)], names)
        sentences += tables.sentences
        self.problems += tables.problems
        self.problems += [
            warning(x.position, "this belongs to no rule, and has no effect") for x in self._outline.strays
        ]
        self.sentences = sorted(sentences, key=lambda sentence: sentence.position)

    def show(self, text: str) -> str:
        name, *args = parts_of(text)
        if (name, len(args)) == ("true", 1):
            return self.show(args[0])
        hides_its_first = (name, len(args)) in (("does", 2), ("legal", 2), (self._names.of("ranked_goal", "goal"), 3))
        return super().show(f"({name} {' '.join(args[1:])})" if hides_its_first else text)

    def term(self, node: Node) -> Node:
        return node.respelt(self._names.spellings)

    def question(self, node: Node) -> Node:
        """`next(FACT)` asks whether a fact holds after the move. A fact that a view also gives is taken as the view."""
        if relation_of(atom := self.term(node)) == ("next", 1) and ("next", 1) not in self._outline.views:
            return atom
        (condition,) = self._conditions.all_of([atom], Scope(set(atom.variables))) or [atom]
        return condition.items[-1] if keyword(condition) == "or" and condition.items else condition

    def _in_control(self, at: Position) -> Node:
        (condition,) = self._conditions.all_of([form(at, "control", self._role)], Scope())
        return condition

    def _views(self) -> Iterator[Node]:
        for relation, sentences in self._outline.views.items():
            for rank, (head, body) in enumerate(map(head_and_body, sentences), 1):
                asked = head.items[1] if relation == GOAL else head
                bound = set() if relation in (LEGAL, INIT, TERMINAL) else set(asked.variables)
                # The manager asks for the goal of one role at a time.
                roles = [form(head.position, "role", asked)] if relation == GOAL and asked.is_variable else []
                self._conditions.all_of(body, scope := Scope(bound, roles))
                yield _rule(self._conditions.view(head, str(rank)), *scope.passed)

    def _legal_moves(self) -> Iterator[Node]:
        at, role, move = self._position_of(LEGAL), self._role, self._move
        if ("control", 1) not in (*self._outline.facts, *self._outline.views) and not self._outline.is_open:
            self.problems.append(error(at, "no role is in control: a game needs a fact such as init(control(white))"))
        is_role, in_control = form(at, "role", role), self._in_control(at)
        yield _rule(form(at, "legal", role, move), in_control, self._conditions.view(form(at, "legal", move)))
        yield _rule(form(at, "legal", role, NOOP), is_role, form(at, "not", in_control))
        if ("action", 1) in self._outline.views:
            at = self._position_of(("action", 1))
            yield _rule(form(at, "input", role, move), is_role, form(at, "action", move))
            yield _rule(form(at, "input", role, NOOP), is_role)

    def _goals(self) -> Iterator[Node]:
        """The first rule that gives a role a goal counts. Without any, the goal is 0."""
        at, role, names, count = self._position_of(GOAL), self._role, self._names, len(self._outline.views[GOAL])
        rank, earlier, value = names.of("?rank"), names.of("?earlier"), names.of("?value")
        ranked, settled, after = names.of("ranked_goal", "goal"), names.of("has_goal_before"), names.of("rank_after")
        yield from (form(at, after, str(number), str(number + 1)) for number in range(1, count + 1))
        is_settled, step = form(at, settled, rank, role), form(at, after, earlier, rank)
        yield _rule(is_settled, step, form(at, ranked, earlier, role, value))
        yield _rule(is_settled, step, form(at, settled, earlier, role))
        yield _rule(form(at, "goal", role, value), form(at, ranked, rank, role, value), form(at, "not", is_settled))
        has_any = form(at, settled, str(count + 1), role)
        yield _rule(form(at, "goal", role, "0"), form(at, "role", role), form(at, "not", has_any))

    def _operations(self) -> Iterator[Node]:
        outline = self._outline
        calls = [effect.term for effect in outline.effects if not effect.deletes and outline.may_call(effect.term)]
        called = {relation_of(term): term for term in calls}
        for effect in outline.effects:
            yield from self._effect(effect, is_called=relation_of(effect.head) in called)
        for relation, term in called.items():
            general = self._general(relation, term.position)
            if any(may_unify(general.to_expr(), move.to_expr()) for move in outline.moves):
                yield _rule(self._call(general), *self._made(general))
            if any(outline.may_add_itself(call) for call in calls if relation_of(call) == relation):
                yield from self._unmatched(general, [self._call(general)])
        for move in {move.to_expr(): move for move in outline.moves if outline.may_add_itself(move)}.values():
            yield from self._unmatched(move, self._made(move))

    def _effect(self, effect: Effect, is_called: bool) -> Iterator[Node]:
        term, at = effect.term, effect.term.position
        trigger = [self._call(effect.head)] if is_called else self._made(effect.head)
        self._conditions.all_of(effect.conditions, scope := Scope(set(effect.head.variables), trigger))
        loose = [node for node in term.walk() if node.is_variable and node.symbol not in scope.bound]
        if term.is_variable or keyword(term) in ("or", "and", "not"):
            self.problems.append(error(at, "an effect must be a fact, its negation or an operation"))
        elif loose:
            complaint = f"nothing gives {self.show(loose[0].symbol)} a value"
            problem = warning(loose[0].position, f"{complaint}, so this deletes nothing")
            self.problems.append(problem if effect.deletes else error(loose[0].position, complaint))
        elif effect.deletes:
            yield _rule(form(at, self._names.of("deleted"), term), *scope.passed)
        else:
            result = self._call(term) if self._outline.may_call(term) else form(at, "next", term)
            yield _rule(result, *scope.passed)

    def _unmatched(self, term: Node, trigger: list[Node]) -> Iterator[Node]:
        """A move or an effect that matches no operation adds itself to the state."""
        at, outline, name = term.position, self._outline, self._names.of("has_operation")
        heads = [head for own in outline.heads.values() for head in own if may_unify(head.to_expr(), term.to_expr())]
        for head in heads:
            is_call = keyword(trigger[0]) != "does"
            yield _rule(form(at, name, head), *([self._call(head)] if is_call else self._made(head)))
        yield _rule(form(at, "next", term), *trigger, *[form(at, "not", form(at, name, term))] * bool(heads))

    def _frame(self) -> Iterator[Node]:
        """A fact stays unless it is deleted."""
        deleted = {relation_of(effect.term) for effect in self._outline.effects if effect.deletes}
        kinds = [(self._general(relation, at), relation in deleted) for relation, at in self._outline.facts.items()]
        if self._outline.is_open:
            kinds = [(form(self._position_of(INIT), self._names.of("?fact")), bool(deleted))]
        for fact, may_go in kinds:
            stays = form(at := fact.position, "not", form(at, self._names.of("deleted"), fact))
            yield _rule(form(at, "next", fact), form(at, "true", fact), *[stays] * may_go)

    def _made(self, move: Node) -> list[Node]:
        """`noop` is a real move only of the role in control."""
        may_be_waiting = may_unify(move.to_expr(), NOOP)
        return [form(move.position, "does", self._role, move), *[self._in_control(move.position)] * may_be_waiting]

    def _call(self, term: Node) -> Node:
        name = keyword(term)
        return form(term.position, self._names.of(f"do_{name}", self._written[name]), *term.items[1:])

    def _general(self, relation: Relation, at: Position) -> Node:
        return form(at, relation[0], *self._names.variables(relation[1]))

    def _position_of(self, relation: Relation) -> Position:
        sentences = self._outline.views.get(relation) or self._outline.views.get(ROLE)
        return sentences[0].position if sentences else TOP


def _rule(head: Node, *conditions: Node) -> Node:
    return form(head.position, "<=", head, *conditions) if conditions else head
