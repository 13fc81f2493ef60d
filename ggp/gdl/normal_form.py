"""From trees with `or`, `and` and `not` to rules whose bodies are plain conjunctions."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ggp.gdl.nodes import Node
from ggp.gdl.rules import DISTINCT, Helpers, Literal, Rule, any_distinct, variables_in
from ggp.gdl.shape import head_and_body, keyword

# Multiplying out is exponential. Past this many copies of a rule, a disjunction becomes a relation of its own.
_MAX_COPIES = 32

Alternatives = list[tuple[Literal, ...]]


def normalise(sentences: Iterable[Node]) -> list[Rule]:
    """The rules in normal form that say the same as some sentences."""
    helpers = Helpers("or")
    rules = []
    for sentence in sentences:
        head, body = head_and_body(sentence)
        bodies = _Normaliser(sentence, helpers).conjunction(body, positive=True) if body else [()]
        rules += [Rule(head.to_expr(), tuple(dict.fromkeys(body)), sentence.position) for body in bodies]
    return list(dict.fromkeys(rules + helpers.rules))


def _variable_counts(node: Node) -> Counter[str]:
    return Counter(item.symbol for item in node.walk() if item.spelling.startswith("?"))


class _Normaliser:
    """Puts the body of one sentence into disjunctive normal form."""

    def __init__(self, sentence: Node, helpers: Helpers) -> None:
        self._uses = _variable_counts(sentence)
        self._helpers = helpers

    def conjunction(self, nodes: Iterable[Node], positive: bool) -> Alternatives:
        factors = []
        copies = 1
        for node in nodes:
            options = self._alternatives(node, positive)
            if len(options) > 1:
                shared = self._shared_variables(node)
                if copies * len(options) > _MAX_COPIES or _stands_alone(options, shared):
                    options = [(self._helpers.define(shared, options, node.position),)]
            factors.append(options)
            copies *= len(options)
        return [tuple(itertools.chain(*choice)) for choice in itertools.product(*factors)]

    def _shared_variables(self, node: Node) -> list[str]:
        """The variables of a condition that also occur elsewhere in the sentence."""
        return [name for name, count in _variable_counts(node).items() if count < self._uses[name]]

    def _has_a_variable_of_its_own(self, negation: Node) -> bool:
        """Whether a negation says that no value fits a whole conjunction. De Morgan's law cannot take that apart."""
        is_conjunction = any(node.symbol == "and" for node in negation.walk())
        return is_conjunction and any(count == self._uses[name] for name, count in _variable_counts(negation).items())

    def _alternatives(self, node: Node, positive: bool) -> Alternatives:
        name = keyword(node)
        operands = node.items[1:]
        if name == "not" and positive and self._has_a_variable_of_its_own(node):
            shared = self._shared_variables(node)
            some = self._helpers.define(shared, self._alternatives(operands[0], True), node.position)
            return [(replace(some, positive=False),)]
        if name == "not":
            return self._alternatives(operands[0], not positive)
        if name not in ("or", "and"):
            return [(Literal(node.to_expr(), positive, node.position),)]
        if (name == "and") == positive:
            return self.conjunction(operands, positive)
        options = [option for operand in operands for option in self._alternatives(operand, positive)]
        tests = [option[0] for option in options if _is_inequality(option)]
        if len(tests) < 2:
            return options
        merged = any_distinct([pair for test in tests for pair in test.compared_pairs()], node.position)
        return [(merged,), *(option for option in options if not _is_inequality(option))]


def _is_inequality(option: tuple[Literal, ...]) -> bool:
    return len(option) == 1 and option[0].relation == DISTINCT and option[0].positive


def _stands_alone(options: Alternatives, shared: list[str]) -> bool:
    """Whether each branch binds every variable that it uses or that the rest of the rule expects from it."""
    return all(
        variables_in(option).union(shared) <= variables_in(literal for literal in option if literal.binds)
        for option in options
    )
