"""The game with *probes*: the further outputs that an evaluation file or EnHiC's heuristic reads."""

from ggp.core.game import Game
from ggp.gdl.weights import with_probes
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import rules_if_any, rules_of
from ggp.reasoner.loading import on_prover
from ggp.search.climbing.features import with_feature_probes
from ggp.search.climbing.options import HeuristicOptions
from ggp.search.options import MinimaxOptions, SearchOptions


def probed_game(game: Game, role: str, options: SearchOptions) -> BackgroundBuild | None:
    """The game that a player with these options has to search, if it needs probes. That gets a circuit of its own."""
    if isinstance(options, MinimaxOptions) and options.eval:
        return BackgroundBuild(on_prover(with_probes(rules_of(game), options.eval)))
    sheet = rules_if_any(game)
    probed = with_feature_probes(sheet, role) if sheet and isinstance(options, HeuristicOptions) else None
    return BackgroundBuild(on_prover(probed)) if probed and probed is not sheet else None
