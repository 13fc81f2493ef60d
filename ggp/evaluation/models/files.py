"""A model and its file: a zip archive of `model.json` and two tables of weights. It holds no pickle."""

import contextlib
import dataclasses
import io
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from ggp.errors import ModelError
from ggp.evaluation.models.tallies import Method, Tally
from ggp.evaluation.network.design import MOST_FACTS_IN_A_PATTERN, MOST_PATTERNS, Design, Knowledge
from ggp.records.files import write_file
from ggp.runtime.arrays import FloatTable
from ggp.wording import printable

FORMAT = 1
MAX_FACTS = 50_000
# The limits in bytes are for the parts once they are unpacked.
_MOST_HEADER_BYTES = 32 << 20
_MOST_TABLE_BYTES = 128 << 20
_MOST_HEADER_VALUES = 1_000_000
_MOST_UNITS = 256
_LARGEST_WEIGHT = 10_000  # Trained ones stay far below, and no sum of such weights overflows.
_HEADER = "model.json"
_BEST = "best.npy"
_LATEST = "latest.npy"
_WEIGHT = np.dtype("<f4")

Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]
Seconds = Annotated[float, msgspec.Meta(ge=0)]


@dataclass(frozen=True)
class Checkpoint:
    """A point of the learning curve. Scores go from 0 to 100, where 50 is level. None was not measured."""

    seconds: float
    games: int
    against_random: float | None
    against_playouts: float | None
    against_best: float | None
    """The score against the best network before it."""
    is_kept: bool


@dataclass(frozen=True)
class Identity:
    """Which game a model is for. The counts rule out most other games without reading the rules."""

    name: str
    rules: str
    roles: int
    symbols: int


@dataclass
class Model:
    """What training has found out about a game."""

    game: Identity
    latest: Knowledge
    """The network that training goes on from."""
    best: FloatTable | None = None
    """The weights that have won the last matches between two networks, if there have been any."""
    curve: list[Checkpoint] = field(default_factory=list)
    tallies: dict[Method, Tally] = field(default_factory=dict)

    @property
    def for_play(self) -> Knowledge:
        """A copy of the best network, or of the latest if there is no best yet."""
        weights = self.latest.weights if self.best is None else self.best
        return dataclasses.replace(self.latest, weights=weights.copy())


class _Version(msgspec.Struct):
    format: int


class _Label(_Version):
    game: Identity
    samples: Count


class _Header(_Label):
    seconds: Seconds
    games: Count
    curve: list[Checkpoint]
    tallies: dict[Method, tuple[Seconds, Seconds]]
    design: Design


def write_model(path: Path, model: Model) -> None:
    """Write a model, and replace its file in one step."""
    latest = model.latest
    buffer = io.BytesIO()
    tallies = {method: (tally.points, tally.pairs) for method, tally in model.tallies.items()}
    header = _Header(
        FORMAT, model.game, latest.samples, latest.seconds, latest.games, model.curve, tallies, latest.design
    )
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), msgspec.json.encode(header))
        for name, weights in ((_LATEST, latest.weights), (_BEST, model.best)):
            if weights is not None:
                with archive.open(zipfile.ZipInfo(name), "w") as file:
                    np.lib.format.write_array(file, weights.astype(_WEIGHT), allow_pickle=False)
    write_file(path, buffer.getvalue())


def read_label(path: Path) -> tuple[Identity, int]:
    """The game of a model, and the samples that it has been trained on."""
    with _opened(path) as (_, text):
        label = msgspec.json.decode(text, type=_Label)
    return label.game, label.samples


def read_model(path: Path) -> Model:
    """A whole model. Kernels check no bounds, so all of it is checked here."""
    with _opened(path) as (archive, text):
        if text.count(b",") + text.count(b"[") > _MOST_HEADER_VALUES:  # Each takes far more memory than its text.
            raise ValueError(f"its patterns, facts and curve are over the limit of {_MOST_HEADER_VALUES:,} values")
        header = msgspec.json.decode(text, type=_Header)
        design = header.design
        _check(design)
        if any(points > pairs for points, pairs in header.tallies.values()):
            raise ValueError("its trials have more points than matches")
        latest = Knowledge(design, _weights(archive, _LATEST, design), header.seconds, header.games, header.samples)
        best = _weights(archive, _BEST, design) if header.curve else None
        if best is not None and best.shape != latest.weights.shape:
            raise ValueError("its two networks differ in size")
    return Model(header.game, latest, best, header.curve, {key: Tally(*own) for key, own in header.tallies.items()})


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, bytes]]:
    """The archive and the text of its header. Whatever is wrong with them becomes a `ModelError`."""
    try:
        with zipfile.ZipFile(path) as archive:
            part = _part(archive, _HEADER, _MOST_HEADER_BYTES)
            with archive.open(part) as file:
                text = file.read(part.file_size)  # Without a size it would unpack all, even past what is declared.
            found = msgspec.json.decode(text, type=_Version).format
            if found != FORMAT:
                raise ModelError(f"{path} has format {found}, and this version reads up to {FORMAT}: upgrade ggp")
            yield archive, text
    except OSError as failure:
        raise ModelError(f"cannot read {path}: {failure.strerror}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        msgspec.DecodeError,
        tokenize.TokenError,
        SyntaxError,
        TypeError,
        EOFError,
        KeyError,
        ValueError,
        RuntimeError,
        MemoryError,
    ) as failure:
        raise ModelError(f"{path} is damaged, or is no model: {printable(str(failure))}") from None


def _part(archive: zipfile.ZipFile, name: str, most_bytes: int) -> zipfile.ZipInfo:
    part = archive.getinfo(name)
    if part.file_size > most_bytes:
        raise ValueError(f"its {name} is over the limit of {most_bytes >> 20} MB")
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # No other is unpacked bit by bit.
        raise ValueError(f"its {name} is packed by another method than deflate")
    return part


def _check(design: Design) -> None:
    for name, count, most in (
        ("facts", len(design.facts), MAX_FACTS),
        ("patterns", len(design.patterns), MOST_PATTERNS),
    ):
        if count > most:
            raise ValueError(f"it has {count:,} {name}, and the limit is {most:,}")
    if not design.roles or not all(design.facts) or len(set(design.facts)) < len(design.facts):
        raise ValueError("its roles or facts are not those of a game")
    for pattern in design.patterns:
        facts = pattern.facts + pattern.blockers
        is_known = len(set(facts)) == len(facts) and all(0 <= fact < len(design.facts) for fact in facts)
        if not is_known or len(pattern.facts) > MOST_FACTS_IN_A_PATTERN:
            raise ValueError("a pattern does not fit its facts")


def _weights(archive: zipfile.ZipFile, name: str, design: Design) -> FloatTable:
    """Read a table of weights. The shape is checked first, since numpy takes the memory for whatever is declared."""
    part = _part(archive, name, _MOST_TABLE_BYTES)
    with archive.open(part) as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise ValueError(f"its {name} is no table of weights")
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if dtype != _WEIGHT or len(shape) != 2 or shape[0] != design.rows:
            raise ValueError("its weights do not fit its design")
        if not 1 <= shape[1] <= _MOST_UNITS:
            raise ValueError(f"it has {shape[1]:,} hidden units, and a network has from 1 to {_MOST_UNITS}")
        if part.file_size - file.tell() != shape[0] * shape[1] * _WEIGHT.itemsize:
            raise ValueError(f"its {name} is not as long as its weights")
        file.seek(0)
        weights = np.lib.format.read_array(file, allow_pickle=False)
    if not -_LARGEST_WEIGHT <= weights.min() <= weights.max() <= _LARGEST_WEIGHT:
        raise ValueError(f"its weights do not fit the range from -{_LARGEST_WEIGHT:,} to {_LARGEST_WEIGHT:,}")
    return np.ascontiguousarray(weights, np.float32)
