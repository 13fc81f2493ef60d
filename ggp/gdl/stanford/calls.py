"""The ways in which each view is called. What a rule means can depend on which arguments have values."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from ggp.gdl.names import Names
from ggp.gdl.nodes import Node
from ggp.gdl.terms import Expr


class Calls:
    """The calling patterns of the views. Each gets a draft name, and those that mean the same are merged at last."""

    def __init__(self, open_places: Mapping[Expr, set[int]]) -> None:
        self.open_places = open_places
        """For each pattern, the arguments that its answers may leave without a value."""
        self._patterns: list[Expr] = []
        self._drafts: dict[Expr, str] = {}
        self._views: dict[str, str] = {}

    def __iter__(self) -> Iterator[Expr]:
        """The patterns, with those that are added on the way."""
        return iter(self._patterns)

    def name_for(self, pattern: Expr, view: str) -> str:
        if pattern not in self._drafts:
            self._patterns.append(pattern)
            draft = f"call {len(self._drafts)}"
            self._drafts[pattern] = draft
            self._views[draft] = view
        return self._drafts[pattern]

    def rename(self, pattern: Expr, view: str) -> None:
        self._views[self._drafts[pattern]] = view

    def merged(self, rules: Mapping[Expr, Sequence[Node]], names: Names) -> tuple[list[Node], dict[str, str]]:
        """One copy of the rules for each meaning, and the final names. A view's first meaning keeps its name."""
        drafts = self._drafts
        relations = {drafts[x]: (self._views[drafts[x]], 0 if isinstance(x, str) else len(x)) for x in drafts}
        groups = _grouped(relations.__getitem__, list(relations))
        by_draft = {drafts[pattern]: own for pattern, own in rules.items()}

        def meaning(draft: str) -> Hashable:
            return groups[draft], tuple(rule.respelt(groups).to_expr() for rule in by_draft[draft])

        # This is partition refinement, as in minimising an automaton.
        while (finer := _grouped(meaning, list(groups))) != groups:
            groups = finer
        final: dict[str, str] = {}
        named = set()
        for draft in dict.fromkeys(groups.values()):
            view = self._views[draft]
            final[draft] = names.new(view, names.shown(view.lower())) if relations[draft] in named else view
            named.add(relations[draft])
        spellings = {draft: final[first] for draft, first in groups.items()}
        return [rule.respelt(spellings) for draft in final for rule in by_draft[draft]], spellings


def _grouped(key: Callable[[str], Hashable], drafts: list[str]) -> dict[str, str]:
    """For each draft name, the first one that has the same key."""
    firsts: dict[Hashable, str] = {}
    return {draft: firsts.setdefault(key(draft), draft) for draft in drafts}
