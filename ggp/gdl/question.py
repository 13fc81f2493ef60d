"""A sentence that a user asks about, such as `(line ?who)`."""

import re

from ggp.core.source import Source, SourceError
from ggp.core.terms import split_items
from ggp.errors import UsageError
from ggp.gdl.infix import NAMELESS, sign_of
from ggp.gdl.inputs import needs
from ggp.gdl.nodes import Node
from ggp.gdl.parser import parse
from ggp.gdl.rules import CONNECTIVES, KEYWORDS, Literal, written_name
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.shape import keyword, query_errors
from ggp.gdl.terms import to_text
from ggp.wording import counted, printable, suggestion


def parse_question(text: str, sheet: Rulesheet) -> Literal:
    """The literal that a text asks about. Raises `UsageError` if the game cannot answer it."""
    try:
        forms = parse(Source.from_text(text))
        cause = _shape_fault(forms)
    except SourceError as failure:
        cause = failure.problem.message
    if not cause and sheet.notation.is_infix and not text.lstrip().startswith("("):
        forms = (sheet.notation.question(forms[0]),)
    if not cause:
        question = Literal(forms[0].to_expr())
        cause = _meaning_fault(question, sheet)
    if cause:
        raise UsageError(f"cannot ask about {printable(text)}: {cause}")
    return question


def moves_in(text: str, sheet: Rulesheet) -> list[str]:
    """The moves or joint moves of a text, in KIF. For an infix sheet they may be infix too."""
    if not sheet.notation.is_infix or text.lstrip().startswith("(") or re.search(r"\s\(", text):
        return split_items(text)
    try:
        listed = re.sub(r"(?<=[\w)])\s+(?=\w)", ",", text.strip())
        forms = parse(Source.from_text(f"moves({listed})"))
    except SourceError as failure:
        raise UsageError(f"cannot read the moves {printable(text)}: {failure.problem.message}") from None
    return [to_text(sheet.notation.term(move).to_expr()) for form in forms for move in form.items[1:]]


def _shape_fault(forms: tuple[Node, ...]) -> str | None:
    if len(forms) != 1 or keyword(forms[0]) in CONNECTIVES:
        return "give one sentence, such as (legal white ?move)"
    if any(sign_of(node.spelling) and node.spelling != NAMELESS for node in forms[0].walk()):
        return "a question cannot compute or compare"
    return next((problem.message for problem in query_errors(forms[0])), None)


def _meaning_fault(question: Literal, sheet: Rulesheet) -> str | None:
    name, arity = question.relation
    relations = [*KEYWORDS.items(), *(r for r in sheet.dependencies.needed_for(sheet.definitions) if " " not in r[0])]
    if (name, arity) not in relations:
        arities = [other for known, other in relations if known == name]
        if arities:
            return f"{name} takes {counted(arities[0], 'argument')}"
        hint = suggestion(name, map(written_name, relations))
        advice = "" if sheet.notation.has_operations else "; a fact of the state is asked for as (true ...)"
        return f"there is no relation {name}{hint}{advice}"
    unbound = needs(question, sheet.inputs)
    if unbound:
        return f"{name} needs a value for {', '.join(map(sheet.notation.show, sorted(unbound)))}"
    return None
