"""A folder of models, with a file for each game."""

import hashlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ggp.core.game import Game
from ggp.core.source import Source
from ggp.core.terms import canonical, split_items
from ggp.errors import ModelError, RuleError, UsageError
from ggp.evaluation.models.files import Identity, Model, read_label, read_model
from ggp.evaluation.models.recognition import renaming
from ggp.evaluation.network.design import Design
from ggp.gdl.domains import Domains
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import is_variable
from ggp.reasoner.game import rules_of
from ggp.records.files import file_name_for
from ggp.runtime.notices import warn_once
from ggp.wording import printable

SUFFIX = ".model"


class Found(NamedTuple):
    """The model for a game."""

    path: Path
    model: Model
    names: dict[str, str]
    """For each of the game's symbols, the model's. Empty if they are the same."""


def refuse(failure: ModelError) -> None:
    """The `on_damage` of those who would rather stop than go on without a model."""
    raise failure


def warn(failure: ModelError) -> None:
    """The `on_damage` of those who play on. A server and its worker both call it, and the user is told once."""
    warn_once(f"Playing without a model: {failure}")


def identity_of(sheet: Rulesheet, name: str) -> Identity:
    """What a model says of its game."""
    return Identity(name, sheet.kif, len(sheet.roles), sum(not is_variable(symbol) for symbol in sheet.spelling))


def new_path(folder: Path, sheet: Rulesheet, name: str) -> Path:
    """Where a game's first model goes. The name of the file means nothing to `find_model`."""
    return folder / f"{file_name_for(name) or 'game'}-{sheet.digest[:8]}{SUFFIX}"


def model_paths(folder: Path) -> list[Path]:
    """The models of a folder. Hidden files, such as macOS leaves beside others, are left out."""
    return sorted(folder.glob(f"[!.]*{SUFFIX}"))


def check_models(folder: Path, on_damage: Callable[[ModelError], None] = refuse) -> None:
    """Read every model of a folder."""
    _check_folder(folder)
    for path in model_paths(folder):
        try:
            _read_with_its_rules(path)
        except ModelError as failure:
            on_damage(failure)


def fingerprint(folder: Path) -> dict[str, str]:
    """A hash of each model. An empty folder has one too, so that a first model is noticed."""
    hashes = {f"the model {path.name}": hashlib.sha256(path.read_bytes()).hexdigest() for path in model_paths(folder)}
    return hashes or {"the empty folder of models": ""}


def find_model(folder: Path, sheet: Rulesheet, on_damage: Callable[[ModelError], None] = refuse) -> Found | None:
    """The model for a game, under whatever names. Of several, the one with the most training."""
    wanted = identity_of(sheet, "")
    candidates = []
    for path in model_paths(folder):
        try:
            game, samples = read_label(path)
            if (game.roles, game.symbols) == (wanted.roles, wanted.symbols):
                candidates.append((-samples, path))
        except ModelError as failure:
            on_damage(failure)
    for _, path in sorted(candidates):
        try:
            found = _if_it_fits(path, sheet)
            if found:
                return found
        except ModelError as failure:
            on_damage(failure)
    return None


def required_model(models: str | os.PathLike[str], game: Game) -> Found:
    """The model for a game, from a folder or from its own file. Raises `UsageError` if there is none."""
    if not isinstance(models, str | os.PathLike):
        raise UsageError(f"expected the path of a folder of models, not {printable(repr(models), 60)}")
    path = Path(models).expanduser()
    if path.is_file():
        found = _if_it_fits(path, rules_of(game))
        if not found:
            raise UsageError(f"{path} is a model for another game than {printable(game.name)}")
        return found
    _check_folder(path)
    found = find_model(path, rules_of(game))
    if not found:
        raise UsageError(f"{path} has no model for {printable(game.name)}: ggp train GAME --models DIR makes one")
    return found


def _check_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise UsageError(f"there is no folder of models {folder}: ggp train GAME --models DIR makes one")


def _if_it_fits(path: Path, sheet: Rulesheet) -> Found | None:
    model, own_sheet = _read_with_its_rules(path)
    names = renaming(sheet, own_sheet)
    return None if names is None else Found(path, model, names)


def _read_with_its_rules(path: Path) -> tuple[Model, Rulesheet]:
    """Read a model and its rules. Raises `ModelError` unless the network is for those rules."""
    model = read_model(path)
    try:
        sheet = Rulesheet(Source.from_text(model.game.rules))
    except RuleError:
        raise ModelError(f"{path} is damaged: its rules cannot be read") from None
    domains = Domains(sheet.rules)
    for design in (model.latest.design, (model.best or model.latest).design):
        if sorted(sheet.roles) != sorted(design.roles):
            raise ModelError(f"{path} is damaged: its network is not for the roles of its rules")
        for fact in _facts_in(design):
            if not _is_a_fact(fact, domains):
                raise ModelError(f"{path} is damaged: its network has {printable(fact)}, which is no fact of its rules")
    return model, sheet


def _facts_in(design: Design) -> Iterator[str]:
    yield from design.facts
    if design.geometry:
        yield from design.geometry.board.things
        for turn in design.geometry.turns:
            yield from turn.facts + turn.opening


def _is_a_fact(text: str, domains: Domains) -> bool:
    try:
        return split_items(text) == [text] and text == canonical(text) and domains.allows(text)
    except ValueError:  # It is no term.
        return False
