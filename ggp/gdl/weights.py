"""Evaluation files.

Such a file is GDL. `(weight ROLE NUMBER CONDITION...)` adds the number to the role's sum for each way in which the
conditions hold. Other facts and rules define relations of the file's own. Each weight becomes a rule for `PROBE`,
and the game's rules with those added are built like any other game.
"""

import os
import re
from pathlib import Path

import gdl_games
from ggp.core.source import TOP, Source, SourceError
from ggp.errors import UsageError
from ggp.gdl.dependencies import Level
from ggp.gdl.nodes import Node
from ggp.gdl.parser import parse
from ggp.gdl.rules import KEYWORDS, PROBE, Literal, is_helper, written_name
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.shape import head_and_body, keyword, query_errors, shape_errors
from ggp.gdl.terms import is_variable, to_text, variables
from ggp.wording import printable, suggestion

_NUMBER = re.compile(r"[-+]?[0-9]{1,12}(\.[0-9]+)?")


def weight_value(text: str) -> float:
    """The number in a weight. A variable may turn out to be no number, and then it weighs nothing."""
    return float(text) if _NUMBER.fullmatch(text) else 0.0


def find_evaluation(name: str, folder: Path) -> Source:
    """An evaluation by its path or its bundled game. Its form is checked now, before any game is known."""
    path = folder / Path(name).expanduser()
    bundled = {path.stem: path for path in sorted(Path(gdl_games.__file__).parent.glob("*.eval"))}
    if not os.path.isfile(path) and name not in bundled:  # noqa: PTH113 - Path raises on over-long names
        raise UsageError(f"there is no evaluation file {printable(name)} (the bundled ones are {', '.join(bundled)})")
    source = Source.from_file(path if os.path.isfile(path) else bundled[name])  # noqa: PTH113
    _sentences(source)
    return source


def with_probes(sheet: Rulesheet, evaluation: Source) -> Rulesheet:
    """The rules with a probe for each weight.

    Raises a `RuleError` that points into the evaluation file if that does not fit the game.
    """
    sentences = _sentences(evaluation)
    lines = [""] * (evaluation.text.count("\n") + 1)
    taken = {name for name, _ in sheet.definitions} | KEYWORDS.keys()
    for number, sentence in enumerate(sentences):
        head, _ = head_and_body(sentence)
        if keyword(sentence) == "weight":
            _check_role(sentence.items[1], sheet, evaluation)
        elif keyword(head) in taken:
            raise evaluation.fault(head.position, f"{keyword(head)} is a relation of the game, and cannot be changed")
        lines[sentence.position.line - 1] += _as_rule(sentence, number) + " "
    # Each sentence stays on its line, so that the line of a problem is right for the file.
    extended = Rulesheet(Source(evaluation.name, "\n".join([*lines, sheet.kif])))
    for problem in extended.problems:
        if problem.position.line <= len(lines) and problem.position != TOP:
            raise evaluation.fault(problem.position._replace(column=1), problem.message)
    for rule in (rule for rule in extended.rules if rule.position.line <= len(lines)):
        for literal in rule.body:
            cause = _unusable(literal, extended)
            if cause:
                raise evaluation.fault(rule.position._replace(column=1), cause)
    return extended


def _sentences(evaluation: Source) -> tuple[Node, ...]:
    sentences = parse(evaluation)
    for sentence in sentences:
        is_weight = keyword(sentence) == "weight"
        problems = (
            [x for part in sentence.items[3:] for x in query_errors(part)] if is_weight else shape_errors(sentence)
        )
        if problems:
            raise SourceError(evaluation, problems[0])
        if is_weight and not (len(sentence.items) > 3 and _is_weight(sentence.items[2].symbol)):
            raise evaluation.fault(sentence.position, "expected (weight ROLE NUMBER CONDITION...)")
    if not any(keyword(sentence) == "weight" for sentence in sentences):
        raise evaluation.fault(
            TOP, "an evaluation file needs a sentence such as (weight white 1 (true (cell ?x ?y pawn)))"
        )
    return sentences


def _is_weight(symbol: str) -> bool:
    return symbol.startswith("?") or _NUMBER.fullmatch(symbol) is not None


def _check_role(role: Node, sheet: Rulesheet, evaluation: Source) -> None:
    name = to_text(role.to_expr())
    if not is_variable(name) and name not in sheet.roles:
        raise evaluation.fault(role.position, f"{name} is not a role; the roles are {', '.join(sheet.roles)}")


def _as_rule(sentence: Node, number: int) -> str:
    if keyword(sentence) != "weight":
        return to_text(sentence.to_expr())
    _, role, weight, *conditions = (item.to_expr() for item in sentence.items)
    # The number and the variables tell the instances apart, so that each is counted.
    instance = ("probe", role, weight, str(number), *sorted(variables(("all", *conditions))))
    return to_text(("<=", (PROBE[0], instance), *conditions))


def _unusable(literal: Literal, sheet: Rulesheet) -> str | None:
    name = written_name(literal.relation)
    if sheet.dependencies.level(literal.relation) == Level.MOVES:
        return f"{name} depends on the moves, and an evaluation sees only a state"
    if literal.relation not in sheet.definitions and name not in KEYWORDS and not is_helper(literal.relation):
        hint = suggestion(name, {known for known, _ in sheet.definitions} - {name}, most=1)
        return f"the game has no relation {literal}{hint}; a fact of the state is written (true ...)"
    return None
