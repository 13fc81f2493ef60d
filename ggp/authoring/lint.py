"""Mistakes that leave a rulesheet playable, but seldom as its author meant it."""

from collections.abc import Iterator

from ggp.authoring.impossible import impossible_conditions
from ggp.authoring.typos import misspelt_variables
from ggp.core.engine import goal_value
from ggp.core.source import TOP, Position, Problem, warning
from ggp.gdl.dependencies import Level
from ggp.gdl.nodes import Node
from ggp.gdl.rules import (
    BASE,
    CONNECTIVES,
    GOAL,
    INIT,
    INPUT,
    KEYWORDS,
    LEGAL,
    NEXT,
    ROLE,
    SEES,
    TERMINAL,
    Relation,
    is_helper,
    relation_of,
    variables_in,
    written_name,
)
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.shape import head_and_body, keyword
from ggp.gdl.terms import Expr, args_of, may_unify, to_text, variables
from ggp.wording import counted, suggestion

_MOST_SUGGESTIONS = 100  # Finding a near name is slow.


def lint(sheet: Rulesheet) -> list[Problem]:
    """The warnings that the form of the rules gives."""
    of_names = (_arities, _keywords, _undefined, impossible_conditions, _percepts, misspelt_variables)
    of_play = (_missing_parts, _goal_values, _unbounded_recursion)
    return sorted({problem for check in (*of_names, *of_play) for problem in check(sheet)})


def _atoms(sheet: Rulesheet) -> Iterator[Node]:
    for sentence in sheet.sentences:
        head, body = head_and_body(sentence)
        pending = [*reversed(body), head]
        while pending:
            node = pending.pop()
            if keyword(node) in CONNECTIVES:
                pending += reversed(node.items[1:])
            else:
                yield node


def _arities(sheet: Rulesheet) -> Iterator[Problem]:
    first: dict[tuple[str, str], tuple[int, Position]] = {}
    for atom in _atoms(sheet):
        for node in atom.walk():
            kind = "relation" if node is atom else "function"
            name = keyword(node)
            arity = len(node.items[1:])
            if node is atom and name in KEYWORDS:
                if arity != KEYWORDS[name]:
                    expected = counted(KEYWORDS[name], "argument")
                    yield warning(node.position, f"{name} takes {expected}, but has {arity}, so this has no effect")
            elif node is atom or arity:
                usual, position = first.setdefault((kind, name), (arity, node.position))
                if arity != usual:
                    here = counted(arity, "argument")
                    name = sheet.notation.show(name)
                    yield warning(
                        node.position, f"the {kind} {name} has {here} here, but {usual} on line {position.line}"
                    )


def _keywords(sheet: Rulesheet) -> Iterator[Problem]:
    is_dialect = sheet.notation.has_operations
    for rule in sheet.rules:
        for literal in rule.body:
            if literal.relation in (INIT, NEXT, SEES) and rule.relation != BASE and not is_dialect:
                yield warning(literal.position, f"{literal.relation[0]} belongs in the head of a rule, not in its body")
            if rule.relation in (BASE, INPUT) and sheet.dependencies.level(literal.relation) > Level.STATIC:
                yield warning(literal.position, f"{rule.relation[0]} must not depend on true or does")


def _undefined(sheet: Rulesheet) -> Iterator[Problem]:
    known = {name for name, _ in sheet.definitions if " " not in name} | KEYWORDS.keys()
    uses = [x for rule in sheet.rules for x in rule.body if " " not in x.relation[0] and x.relation[0] not in known]
    facts = _last_arguments(sheet, INIT, NEXT)
    moves = _last_arguments(sheet, LEGAL)
    if sheet.notation.has_operations:  # A fact is named as a relation is.
        known |= {name for name, _ in facts}
    for number, literal in enumerate(uses):
        name = sheet.notation.show(literal.relation[0])
        if literal.relation in facts and not sheet.notation.has_operations:
            mended = sheet.as_written(to_text(("true", literal.atom)))
            yield warning(literal.position, f"{name} is a fact of the state, so it needs true, as in {mended}")
        elif literal.relation in moves and not sheet.notation.has_operations:
            mended = sheet.as_written(to_text(("does", "?role", literal.atom)))
            yield warning(literal.position, f"{name} is a move, so it needs does, as in {mended}")
        else:
            hint = suggestion(literal.relation[0], known, most=1) if number < _MOST_SUGGESTIONS else ""
            yield warning(literal.position, f"{name} is used but never defined, so it never holds{hint}")


def _last_arguments(sheet: Rulesheet, *relations: Relation) -> set[Relation]:
    """The names and arities in the last argument of the rules' heads."""
    heads = (rule.head for relation in relations for rule in sheet.definitions.get(relation, ()))
    return {relation_of(args_of(head)[-1]) for head in heads}


def _missing_parts(sheet: Rulesheet) -> Iterator[Problem]:
    if TERMINAL not in sheet.definitions:
        yield warning(TOP, "there is no terminal rule, so the game never ends")
    for rule in sheet.definitions.get(ROLE, ()):
        role = args_of(rule.head)[0]
        if not any(may_unify(role, args_of(legal.head)[0]) for legal in sheet.definitions.get(LEGAL, ())):
            yield warning(rule.position, f"no rule gives {to_text(role)} a legal move")


def _percepts(sheet: Rulesheet) -> Iterator[Problem]:
    for rule in sheet.definitions.get(SEES, ()):
        seer = args_of(rule.head)[0]
        name = to_text(seer)
        if not variables(seer) and name not in sheet.roles:
            hint = suggestion(name, sheet.roles, most=1)
            yield warning(rule.position, f"{name} is not a role, so nobody sees this{hint}")


def _goal_values(sheet: Rulesheet) -> Iterator[Problem]:
    for rule in sheet.definitions.get(GOAL, ()):
        value = args_of(rule.head)[1]
        if not variables(value) and goal_value(to_text(value)) not in range(101):
            yield warning(rule.position, f"the goal {to_text(value)} is not a whole number from 0 to 100")


def _unbounded_recursion(sheet: Rulesheet) -> Iterator[Problem]:
    """Breaches of GDL's recursion restriction, which keeps every relation finite."""
    if sheet.notation.has_operations:
        return
    for rule in sheet.rules:
        recursive = [x for x in rule.body if x.binds and sheet.dependencies.in_cycle(rule.relation, x.relation)]
        bounded = variables_in(x for x in rule.body if x.binds and x not in recursive)
        for literal in recursive:
            loose: list[Expr] = [a for a in literal.args if a not in args_of(rule.head) and variables(a) - bounded]
            if loose:
                name = "this condition" if is_helper(literal.relation) else written_name(literal.relation)
                term = sheet.notation.show(to_text(loose[0]))
                yield warning(
                    literal.position,
                    f"the recursion restriction is broken: {term} in {name} is not an argument of the "
                    "head, and no relation outside the recursion binds it",
                )
