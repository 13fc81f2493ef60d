"""Finding a misplaced parenthesis in a KIF sheet, by the sheet's indentation."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ggp.core.source import Problem, Source, error
from ggp.gdl.infix import is_infix
from ggp.gdl.nodes import Node, form
from ggp.gdl.normal_form import normalise
from ggp.gdl.safety import make_safe
from ggp.gdl.shape import keyword

_MOST_CHARACTERS = 100_000
_MOST_TRIES = 8
_NEEDS_A_RULE = re.compile(r"[\s(]\?|\((?:true|does|not|distinct|or)\b", re.IGNORECASE)


class Suspicion(NamedTuple):
    """A parenthesis that may be at fault."""

    problem: Problem
    is_early: bool
    """Whether it closes a rule too early, as opposed to being left open."""
    mended: Callable[[], str]
    """A function that gives the text with the parenthesis moved."""


def worth_trying(source: Source) -> list[Suspicion]:
    """The first few suspect parentheses. Trying one means reading the sheet again, so a long sheet gets none."""
    is_fit = len(source.text) <= _MOST_CHARACTERS and not is_infix(source.text)
    return list(itertools.islice(_suspicions(source), _MOST_TRIES)) if is_fit else []


def _suspicions(source: Source) -> Iterator[Suspicion]:
    """Rules that end before their conditions do, and lists that stay open past a line that is indented no further."""
    code = re.sub(";.*", lambda comment: " " * len(comment[0]), source.text)
    opened: list[tuple[int, int]] = []  # An offset and a column.
    for line in re.finditer(r"(?m)^([^\S\n]*)\S.*", code):
        if opened and line[0].lstrip()[0] != ")" and len(line[1].expandtabs()) <= opened[-1][1]:
            yield _left_open(source, code, opened[-1][0], line.start())
        for sign in re.finditer("[()]", line[0]):
            if sign[0] == "(":
                opened.append((line.start() + sign.start(), len(line[0][: sign.start()].expandtabs())))
            elif opened:
                start, column = opened.pop()
                if not opened and re.compile(r"\(\s*<=").match(code, start):
                    yield from _closed_early(source, code, column, line.start() + sign.start())


def rule_cut_short(sentences: Sequence[Node]) -> Problem | None:
    """The error for a rule that has lost its conditions, as `(<= (plus ?x 0 ?x))`, if others need a value from it."""
    bare = [x for x in sentences if keyword(x) == "<=" and len(x.items) == 2 and x.variables]
    for sentence in bare[:_MOST_TRIES]:
        head = sentence.items[1]
        name, *args = head.items
        needs_all = form(
            head.position, name, *(f"? {place}" if arg.variables else arg for place, arg in enumerate(args))
        )
        if _is_safe(sentences) and not _is_safe([needs_all if x is sentence else x for x in sentences]):
            cause = f"this rule ends before any condition, so nothing binds {sentence.variables[0]}"
            return error(sentence.position, f"{cause}: put its conditions before the last ), or leave out the <=")
    return None


def _is_safe(sentences: Sequence[Node]) -> bool:
    _, problems = make_safe(normalise(sentences), lambda rule, _: rule.position, str)
    return all(problem.severity != "error" for problem in problems)


def _left_open(source: Source, code: str, start: int, next_line: int) -> Suspicion:
    line = source.position_at(next_line).line
    problem = error(source.position_at(start), f"this ( is still open at line {line}: a ) is missing before that line")
    return Suspicion(problem, False, lambda: _without_a_surplus(f"{code[: next_line - 1]})\n{code[next_line:]}"))


def _closed_early(source: Source, code: str, column: int, end: int) -> Iterator[Suspicion]:
    rest = re.compile(rf".*(?:\n\s*?(?:[^\S\n]{{{column + 1},}}|\t|(?=\)))\S.*)*").match(code, end + 1)
    text = re.split(r"\(\s*<=", rest[0])[0].rstrip() if rest else ""
    if text.strip("\n\t )") and (_NEEDS_A_RULE.search(text) or text.count(")") > text.count("(")):
        stop = end + len(text)
        last = source.position_at(stop).line
        problem = error(source.position_at(end), f"this ) ends the rule, but its conditions go on, up to line {last}")
        yield Suspicion(problem, True, lambda: _without_a_surplus(f"{code[:end]} {text}){code[stop + 1 :]}"))


def _without_a_surplus(code: str) -> str:
    """The text without the first `)` that closes nothing."""
    depth = 0
    for sign in re.finditer("[()]", code):
        depth += 1 if sign[0] == "(" else -1
        if depth < 0:
            return f"{code[: sign.start()]} {code[sign.end() :]}"
    return code
