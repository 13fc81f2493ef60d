"""Variables that look misspelt."""

from collections import Counter
from collections.abc import Iterator

from ggp.core.source import Problem, warning
from ggp.gdl.nodes import Node
from ggp.gdl.rulesheet import Rulesheet

_LEAST_LETTERS = 4
_MOST_VARIABLES = 200


def misspelt_variables(sheet: Rulesheet) -> Iterator[Problem]:
    """The variables that occur once in their rule, and are one typo away from another of its variables."""
    in_sheet = Counter(_name(node) for sentence in sheet.written for node in sentence.walk() if node.is_variable)
    for sentence in sheet.written:
        nodes = [node for node in sentence.walk() if node.is_variable]
        in_rule = Counter(map(_name, nodes))
        if len(in_rule) > _MOST_VARIABLES:
            continue
        for node in nodes:
            name = _name(node)
            if in_rule[name] > 1 or name.lstrip("?").startswith("_"):
                continue
            # Of two that both occur once, the one that the sheet uses less is the slip.
            usual = (x for x in in_rule if (in_rule[x], in_sheet[x], -len(x)) > (1, in_sheet[name], -len(name)))
            meant = next((x for x in usual if _is_a_slip(name, x, is_lonely=in_rule[x] == 1)), None)
            if meant:
                yield warning(node.position, f"the variable {name} occurs only once (did you mean {meant}?)")


def _name(variable: Node) -> str:
    return variable.written or variable.symbol


def _is_a_slip(name: str, meant: str, is_lonely: bool) -> bool:
    """Whether `name` looks like a typo for `meant`. `is_lonely` says that `meant` also occurs only once.

    Authors make families of names on purpose, such as `?x1` and `?x2`, or `?oldx` and `?oldy`. Those differ in a digit
    or at one end. A short name is suspect only if the other is lonely.
    """
    short, long = sorted((name.lstrip("?"), meant.lstrip("?")), key=len)
    if short != long and short.lower() == long.lower():
        return is_lonely or len(short) >= _LEAST_LETTERS
    if len(long) - len(short) > 1 or short == long:
        return False
    at = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    if len(short) < _LEAST_LETTERS - (len(long) > len(short)):
        # In a short name, only a doubled letter counts.
        return is_lonely and long[at].isalpha() and long[:at] + long[at + 1 :] == short and long[at] == long[at - 1]
    if len(long) > len(short):
        # A letter is missing or added.
        is_inside = 0 < at < len(short) or long[at] == long[at - 1 if at else 1]
        return long[at + 1 :] == short[at:] and not long[at].isdigit() and (is_inside or is_lonely)
    if short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]:
        # Two letters are swapped.
        return not any(map(str.isdigit, short[at : at + 2]))
    # One letter inside the name is wrong.
    return short[at + 1 :] == long[at + 1 :] and 0 < at < len(short) - 1 and (short[at] + long[at]).isalpha()
