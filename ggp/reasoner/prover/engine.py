"""The prover as a state machine, and as the one that answers questions about any relation."""

import functools
from collections.abc import Mapping, Sequence

from ggp.core.engine import Engine, Facts, goal_value
from ggp.core.serial.engine import SerialEngine
from ggp.core.terms import Term, sorted_terms
from ggp.gdl.domains import Domains
from ggp.gdl.rules import GOAL, INIT, LEGAL, NEXT, PROBE, SEES, TERMINAL, Literal, Relation, Rule, variables_in
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.stops import is_a_stop
from ggp.gdl.terms import compound
from ggp.reasoner.declared_traits import declared_traits
from ggp.reasoner.prover.program import Procedures
from ggp.reasoner.prover.tables import Memory, Row, Scope, moves_memory, state_memory
from ggp.reasoner.written_goals import written_goal_range


class Prover(SerialEngine):
    """The engine that derives its answers from the rules, top down. It plays any game, with no time to prepare."""

    name = "prover"

    def __init__(self, sheet: Rulesheet) -> None:
        super().__init__(declared_traits(sheet), initial=())  # The initial state is proved below.
        self.sheet = sheet
        self._program = Procedures(sheet)
        self._domains = functools.cache(lambda: Domains(sheet.rules))
        self._written_range = functools.cache(functools.partial(written_goal_range, sheet))
        self._compile_question = functools.lru_cache(maxsize=1024)(self._program.compile)
        self._last_state: tuple[Facts, Memory] = (frozenset(), Memory({}))
        self.initial = frozenset(self._values(self._scope(frozenset()), INIT))
        self._program.planner.learn_state(self.initial)

    def is_stop(self, term: str) -> bool:
        return is_a_stop(term)

    def may_hold(self, fact: str) -> bool:
        return self._domains().allows(fact)

    def is_terminal(self, state: Facts) -> bool:
        return self.holds(state, TERMINAL, ())

    def legal(self, state: Facts) -> tuple[tuple[Term, ...], ...]:
        scope = self._scope(state)
        return tuple(sorted_terms(self._values(scope, LEGAL, role)) for role in self.roles)

    def advance(self, state: Facts, moves: Sequence[str]) -> Facts:
        return frozenset(self._values(self._scope(state, moves), NEXT))

    def goal_values(self, state: Facts) -> tuple[tuple[int, ...], ...]:
        scope = self._scope(state)
        values = ([goal_value(text) for text in self._values(scope, GOAL, role)] for role in self.roles)
        return tuple(tuple(sorted(value for value in own if value is not None)) for own in values)

    def goals(self, state: Facts) -> list[int]:
        return Engine.goals(self, state)  # In GDL a role may have several goals, or none.

    def goal_range(self, role: int) -> tuple[int, int]:
        lowest, highest = self._written_range(role)
        return min(lowest, 0), max(highest, 0)

    def percepts(self, state: Facts, moves: Sequence[str], role: int) -> tuple[Term, ...]:
        return sorted_terms(self._values(self._scope(state, moves), SEES, self.roles[role]))

    def probes(self, state: Facts) -> list[str]:
        return self._values(self._scope(state), PROBE)

    def holds(self, state: Facts, relation: Relation, args: Row) -> bool:
        """Whether a relation holds of these arguments in a state."""
        return bool(self._scope(state).call(self._program.procedure(relation, (True,) * len(args)), args))

    def solutions(
        self, body: Sequence[Literal], given: Mapping[str, str], state: Facts, moves: Sequence[str] = ()
    ) -> list[dict[str, str]]:
        """Every way to extend the given values of variables so that all the literals hold, in a fixed order."""
        wanted = sorted(variables_in(body) - given.keys())
        question = Rule(compound(" question", *given, *wanted), tuple(body))
        rows: set[Row] = set()
        function = self._compile_question(question, (True,) * len(given) + (False,) * len(wanted))
        function(self._scope(state, moves), rows, tuple(given.values()))
        return [{**given, **dict(zip(wanted, row, strict=True))} for row in sorted(rows)]

    def can_hold(self, body: Sequence[Literal], state: Facts, moves: Sequence[str] = ()) -> bool:
        """Whether some values of their variables make all the literals hold. It stops at the first that do."""
        rows: set[Row] = set()
        self._compile_question(Rule(" question", tuple(body)), ())(self._scope(state, moves), rows, ())
        return bool(rows)

    def _values(self, scope: Scope, relation: Relation, *key: str) -> list[str]:
        """The last argument of each answer, given the others."""
        procedure = self._program.procedure(relation, (True,) * len(key) + (False,))
        return [value for (value,) in scope.call(procedure, key)]

    def _scope(self, state: Facts, moves: Sequence[str] = ()) -> Scope:
        """The scope for questions about a state. They come in runs, so what was derived for the last state is kept."""
        program = self._program
        last_state, memory = self._last_state
        if state is not last_state and state != last_state:
            program.forget_if_large()
            memory = state_memory(state, program.parts)
            self._last_state = (state, memory)
        made = moves_memory(zip(self.roles, moves, strict=True), program.parts) if moves else Memory({})
        return Scope(program.static, memory, made)
