"""The playtest of one game, from its rules to its findings."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gamemaster.playtests import inspection
from gamemaster.playtests.blind_sparring import BlindSparring
from gamemaster.playtests.findings import Playtest
from gamemaster.playtests.measures import Measures, mean_with_range, share, typical
from gamemaster.playtests.programme import Programme, Rung
from ggp import Game, LimitError, UsageError, solve
from ggp.analysis.bouts import Bout, Sparring
from ggp.analysis.solution import NO_SOLUTION, Solution
from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for
from ggp.boards.video.artist import VideoArtist
from ggp.core.game import traits_of
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import rules_if_any
from ggp.reasoner.loading import load_circuit_kernels, with_engine
from ggp.runtime.limit import Limit
from ggp.wording import counted, printable


class Evidence(NamedTuple):
    """A playtest with what it rests on, from which a page is drawn and games are compared."""

    findings: Playtest
    game: Game
    artist: Artist | VideoArtist
    measures: Measures
    between_equals: dict[int, list[Bout]]
    rungs: list[Rung]
    typical: Bout
    opened: Bout | None
    """A match that shows where the first choice is made."""


def load_kernels() -> None:
    """Load all that a playtest runs on. The first time on a machine they are compiled, which no limit should cover."""
    load_circuit_kernels("ggp.analysis.sparring", "ggp.analysis.solver", "ggp.search.hidden.search")


def playtest_one(game: Game, name: str, seed: int, limit: Limit, on_progress: Callable[[], None]) -> Evidence:
    """Playtest a game. Each part takes its share of the time that is left, and passes on what it does not need."""
    traits = traits_of(game)
    if not traits.seats:
        raise UsageError(f"{printable(name)} has no role for a player")
    if game.is_terminal(game.initial):
        raise UsageError(f"{printable(name)} is over before its first move: ggp check says why")
    if game.engine == "prover":
        game = with_engine(game, "auto", limit.share(0.3))
    sheet = rules_if_any(game)
    artist = artist_for(game, Path(sheet.source.name) if sheet else None)
    solution = solve(game, seconds=limit.seconds / 12, seed=seed, each_move=True) if limit.seconds else NO_SOLUTION
    on_progress()

    programme = Programme(_sparring(game, seed, limit.share(0.05)), traits, on_progress)
    equals = programme.between_equals(limit.share(0.42))
    if not equals:
        cause = "were all cut off by a limit: ggp check says more" if programme.cut_off else "need more --seconds"
        raise LimitError(f"the matches of {printable(name)} {cause}")
    top = max(equals)
    bouts = equals[top]
    measures = Measures(traits)
    rungs = list(programme.between_unequals(top, limit.share(0.42)))
    opener, width = _first_choice(bouts, measures)
    opening_strength, opened = programme.after_each_opening(opener, width, list(equals), limit.share(0.7))

    causes = inspection.causes_of_endings(game, bouts, limit.share(0.3))
    cells = inspection.use_of_cells(artist, bouts, limit.share(0.3)) if isinstance(artist, Artist) else {}
    unused, replayed = inspection.unused_rules(game, [opened, *equals.values()], limit.seconds)
    on_progress()

    strengths = [measures.strength(iterations, own) for iterations, own in equals.items()]
    has_rivals = len(traits.seats) > 1
    has_leads = has_rivals and any(bout.values for bout in bouts)
    usual = typical(bouts, causes)
    findings = Playtest(
        game=name,
        iterations=top,
        matches=len(bouts),
        balance=strengths[-1].balance,
        draws=strengths[-1].draws.mean if has_rivals else None,
        proven=[solution.bounds[seat][0] for seat in traits.seats] if solution.is_exact and solution.bounds else None,
        strengths=strengths,
        length=strengths[-1].length,
        branching=mean_with_range(list(map(measures.branching, bouts))),
        choices=share(list(map(measures.choices, bouts))),
        lead_changes=mean_with_range(list(map(measures.lead_changes, bouts))) if has_leads else None,
        course=list(measures.course(bouts)),
        shows_skill=any(map(measures.is_a_clear_gain, rungs)),
        skill=[measures.gain(rung) for rung in sorted(rungs, key=lambda rung: not rung.weaker)],
        openings=measures.openings(opened, _proven_moves(solution, game.roles[opener])),
        opening_iterations=opening_strength,
        cells=cells,
        endings=inspection.endings(bouts, causes, traits.seats),
        unused_rules=unused,
        typical=[list(map(str, joint)) for joint in usual.moves],
        notes=_notes(game, programme.cut_off, replayed, bool(unused)),
    )
    first_choice = next((bout for bout in opened if bout.opened_at is not None), None)
    return Evidence(findings, game, artist, measures, equals, rungs, usual, first_choice)


def _sparring(game: Game, seed: int, limit: Limit) -> Sparring:
    if traits_of(game).has_hidden_information:
        return BlindSparring(BackgroundBuild.finished(game), seed)
    from ggp.analysis.sparring import ForestSparring  # Not at the top: it loads kernels.

    return ForestSparring(game, seed, limit)


def _first_choice(bouts: list[Bout], measures: Measures) -> tuple[int, int]:
    """The seat that is the first to have a choice, and its number of moves there. Without any choice that is 0."""
    steps = (counts for bout in bouts for counts in bout.legal_counts)
    choices = ((seat, counts[seat]) for counts in steps for seat in measures.seats if counts[seat] > 1)
    return next(choices, (measures.seats[0], 0))


def _proven_moves(solution: Solution, role: str) -> dict[str, float]:
    return {choice.move: choice.bounds[0] for choice in solution.choices if choice.role == role and choice.is_exact}


def _notes(game: Game, cut_off: int, replayed: int, has_unused_rules: bool) -> list[str]:
    notes = []
    if cut_off:
        notes.append(f"Cut off by a limit, and left out of all figures: {counted(cut_off, 'match', 'matches')}.")
    if game.engine == "prover":
        notes.append(f"The players are slow, because {printable(game.engine_reason)}.")
    if traits_of(game).has_hidden_information:
        notes.append("The players know only what their roles see, but they do not bluff.")
    if rules_if_any(game) and not replayed:
        notes.append("There was no time to look for rules that never fire.")
    elif has_unused_rules:
        notes.append(f"The rules were watched in {counted(replayed, 'match', 'matches')}. A rare one may yet fire.")
    return notes
