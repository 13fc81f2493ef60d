"""Disguising a game, so that no player can recognise it."""

import random
import re

from ggp.core.terms import rename
from ggp.core.traits import CHANCE
from ggp.gdl.nodes import Node
from ggp.gdl.rules import CONNECTIVES, KEYWORDS
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.shape import keyword
from ggp.gdl.stops import RESERVED
from ggp.gdl.terms import Expr, to_text

_RESERVED = {*KEYWORDS, *CONNECTIVES, CHANCE, *RESERVED}


def keeps_its_name(symbol: str) -> bool:
    """Whether a symbol is a keyword or a whole number, which game masters do not rename."""
    return symbol in _RESERVED or re.fullmatch("-?[0-9]+", symbol) is not None


def scrambled_names(sheet: Rulesheet, rng: random.Random) -> dict[str, str]:
    """A new name for every symbol and variable. Keywords and whole numbers stay."""
    names: dict[str, str] = {}
    taken = _RESERVED | {symbol.lstrip("?") for symbol in sheet.spelling}
    for symbol in sheet.spelling:
        if keeps_its_name(symbol):
            continue
        word = _random_word(rng)
        while word in taken:
            word = _random_word(rng)
        taken.add(word)
        names[symbol] = "?" + word if symbol.startswith("?") else word
    return names


def _random_word(rng: random.Random) -> str:
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4))


def scrambled_text(sheet: Rulesheet, names: dict[str, str], rng: random.Random) -> str:
    """The same game under other names, with its sentences and conditions shuffled. The roles keep their order."""

    def shuffled(sentence: Node) -> Expr:
        expr = sentence.to_expr()
        return (*expr[:2], *rng.sample(expr[2:], len(expr[2:]))) if keyword(sentence) == "<=" else expr

    others = [shuffled(sentence) for sentence in sheet.sentences if keyword(sentence) != "role"]
    rng.shuffle(others)
    sentences = dict.fromkeys([*(f"(role {role})" for role in sheet.roles), *map(to_text, others)])
    return rename("\n".join(sentences), names)
