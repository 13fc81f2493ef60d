"""Reading clingo's output into flat arrays, with no Python object for a rule.

A rule is a line `1 0 1 HEAD 0 COUNT LITERAL...`, an external atom is `5 ATOM VALUE`, and the name of an atom is
`4 LENGTH NAME 1 ATOM`, or `4 LENGTH NAME 0` if it is a fact.
"""

import re
from typing import NamedTuple

import numpy as np

from ggp.gdl.rules import Relation
from ggp.reasoner.grounding.asp import SHOWN
from ggp.runtime.arrays import Bytes, Ints
from ggp.runtime.jit import inlined, kernel

END_OF_RULE = 0
ALWAYS = 0
"""Stands for a fact among the atoms that have names. Clingo numbers atoms from 1."""

_RULE = ord("1")
_EXTERNAL = ord("5")
_NEWLINE = ord("\n")
_MINUS = ord("-")
_ZERO = ord("0")


class GroundRules(NamedTuple):
    """Rules without variables.

    The bodies of an atom's rules are `literals[first[atom] : first[atom + 1]]`, each ended by END_OF_RULE.
    """

    first: Ints
    literals: Ints  # An atom's number, negative for its negation.
    is_external: Bytes


def read_rules(aspif: bytes) -> GroundRules:
    """The rules in clingo's output."""
    text = np.frombuffer(bytearray(aspif), np.uint8)
    atoms = _highest_atom(text) + 1
    rules = GroundRules(np.zeros(atoms + 1, np.int32), np.empty(0, np.int32), np.zeros(atoms, np.uint8))
    _scan(text, rules)  # Counts each atom's literals, as there is no room to store them yet.
    np.cumsum(rules.first, out=rules.first)
    rules = rules._replace(literals=np.empty(rules.first[-1], np.int32))
    _scan(text, rules)
    return rules


def read_names(aspif: bytes) -> dict[Relation, dict[str, int]]:
    """For each keyword, the atom that stands for each list of arguments, which is in clingo's syntax."""
    names: dict[Relation, dict[str, int]] = {relation: {} for relation in SHOWN.values()}
    tail = aspif[aspif.find(b"\n4 ") :].decode("ascii")
    for letter, args, atom in re.findall(r"\n4 \d+ (\w)(\S*) (?:0|1 (\d+))", tail):
        names[SHOWN[letter]][args] = int(atom or ALWAYS)
    return names


@inlined
def _read_number(text: Bytes, at: int) -> tuple[int, int]:
    """The number after the space at `at`, and the place after that number."""
    sign = -1 if text[at + 1] == _MINUS else 1
    at += 2 if sign < 0 else 1
    value = 0
    while text[at] >= _ZERO:
        value = 10 * value + (text[at] - _ZERO)
        at += 1
    return sign * value, at


@inlined
def _next_line(text: Bytes, at: int) -> int:
    while text[at] != _NEWLINE:
        at += 1
    return at + 1


@kernel
def _highest_atom(text: Bytes) -> int:
    highest = 0
    at = 0
    while at < len(text):
        kind = text[at]
        at += 1
        while (kind in (_RULE, _EXTERNAL)) and text[at] != _NEWLINE:
            number, at = _read_number(text, at)
            highest = max(highest, abs(number))
        at = _next_line(text, at)
    return highest


@kernel
def _scan(text: Bytes, rules: GroundRules) -> None:
    """Count each atom's literals, or store them if `literals` has room.

    Storing fills each atom's range from its end, which leaves `first` at its start.
    """
    storing = len(rules.literals) > 0
    at = 0
    while at < len(text):
        if text[at] == _EXTERNAL:
            atom, at = _read_number(text, at + 1)
            rules.is_external[atom] = 1
        elif text[at] == _RULE:
            head, at = _read_number(text, at + len("1 0 1"))
            count, at = _read_number(text, at + len(" 0"))
            if not storing:
                rules.first[head] += count + 1
            else:
                rules.first[head] -= count + 1
                start = rules.first[head]
                for i in range(count):
                    rules.literals[start + i], at = _read_number(text, at)
                rules.literals[start + count] = END_OF_RULE
        at = _next_line(text, at)
