"""A model and its file: a zip archive of `model.json` and tables of weights. It holds no pickle."""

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
from ggp.evaluation.models.checks import check_design, check_replies, check_trials
from ggp.evaluation.models.methods import PLAYOUTS, Method, ReplyRule, Trial
from ggp.evaluation.network.design import Design, Knowledge, Weights
from ggp.records.files import write_file
from ggp.runtime.arrays import BUNDLE, FloatTable
from ggp.runtime.storage import patiently
from ggp.wording import printable

FORMAT = 2
# The limits in bytes are for the parts once they are unpacked.
_MOST_HEADER_BYTES = 32 << 20
_MOST_TABLE_BYTES = 128 << 20
_MOST_HEADER_VALUES = 1_000_000
_MOST_UNITS = 256
_LARGEST_WEIGHT = 10_000  # Trained ones stay far below, and no sum of such weights overflows.
_HEADER = "model.json"
_BEST = "best"
_LATEST = "latest"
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
    best: Knowledge | None = None
    """The one that has won the last matches between two networks, if there have been any."""
    curve: list[Checkpoint] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    """Those of the best network."""
    replies: list[ReplyRule] = field(default_factory=list)

    @property
    def for_play(self) -> Knowledge:
        """A copy of the best network, or of the latest if there is no best yet. It counts all the training."""
        played = self.best or self.latest
        return dataclasses.replace(self.latest, design=played.design, weights=played.weights.copy())


class _Version(msgspec.Struct):
    format: int


class _Label(_Version):
    game: Identity
    samples: Count


class _Header(_Label):
    seconds: Seconds
    games: Count
    curve: list[Checkpoint]
    design: Design
    best_design: Design | None = None
    """Set while the best network is an older kind than the latest."""
    trials: list[Trial] = []
    replies: list[ReplyRule] = []


class _FirstHeader(_Header, kw_only=True):
    """Format 1, whose networks have no policy, and whose trials were all against playouts."""

    tallies: dict[Method, tuple[Seconds, Seconds]]


def write_model(path: Path, model: Model) -> Path:
    """Write a model, and replace its file in one step. Returns the path, which is another if that one stays in use."""
    latest = model.latest
    best_design = model.best.design if model.best and model.best.design != latest.design else None
    training = latest.samples, latest.seconds, latest.games, model.curve
    header = _Header(FORMAT, model.game, *training, latest.design, best_design, model.trials, model.replies)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), msgspec.json.encode(header))
        for network, knowledge in ((_LATEST, latest), (_BEST, model.best)):
            for name, table in zip(_part_names(network), knowledge.weights if knowledge else (), strict=False):
                with archive.open(zipfile.ZipInfo(name), "w") as file:
                    np.lib.format.write_array(file, table.astype(_WEIGHT), allow_pickle=False)
    return write_file(path, buffer.getvalue(), or_beside=True)


def read_label(path: Path) -> tuple[Identity, int]:
    """The game of a model, and the samples that it has been trained on."""
    with _opened(path) as (_, text):
        label = msgspec.json.decode(text, type=_Label)
    return label.game, label.samples


def read_model(path: Path) -> Model:
    """A whole model. Kernels check no bounds, so all of it is checked here."""
    with _opened(path) as (archive, text):
        if text.count(b",") + text.count(b"[") > _MOST_HEADER_VALUES:  # Each takes far more memory than its text.
            raise ValueError(f"its design and curve are over the limit of {_MOST_HEADER_VALUES:,} values")
        header = _decoded(text)
        check_trials(header.trials)
        weights = _weights(archive, _LATEST, header.design)
        check_replies(header.replies, header.design.geometry)
        latest = Knowledge(header.design, weights, header.seconds, header.games, header.samples)
        has_best = header.curve or header.best_design
        best_design = header.best_design or header.design
        best = Knowledge(best_design, _weights(archive, _BEST, best_design)) if has_best else None
        if best and best_design == header.design and best.weights.dense.shape != weights.dense.shape:
            raise ValueError("its two networks differ in size")
    return Model(header.game, latest, best, header.curve, header.trials, header.replies)


def _decoded(text: bytes) -> _Header:
    if msgspec.json.decode(text, type=_Version).format == FORMAT:
        return msgspec.json.decode(text, type=_Header)
    header = msgspec.json.decode(text, type=_FirstHeader)
    trials = [Trial(method, PLAYOUTS, *tally) for method, tally in header.tallies.items()]
    header.trials = sorted(
        (trial for trial in trials if trial.pairs or trial.points), key=lambda own: own.points - own.pairs / 2
    )
    return header


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, bytes]]:
    """The archive and the text of its header. Whatever is wrong with them becomes a `ModelError`."""
    try:
        with patiently(lambda: zipfile.ZipFile(path)) as archive:
            part = _part(archive, _HEADER, _MOST_HEADER_BYTES)
            with archive.open(part) as file:
                text = file.read(part.file_size)  # Without a size it would unpack all, even past what is declared.
            found = msgspec.json.decode(text, type=_Version).format
            if not 1 <= found <= FORMAT:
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


def _part_names(network: str) -> tuple[str, str]:
    return f"{network}.npy", f"{network}-shared.npy"


def _weights(archive: zipfile.ZipFile, network: str, design: Design) -> Weights:
    """Read a network's weights. Its hidden layer is filled up to whole bundles, with units that do nothing."""
    check_design(design)
    dense_name, shared_name = _part_names(network)
    dense = _table(archive, dense_name, design.rows)
    shared = (
        _table(archive, shared_name, design.sharing.size) if design.sharing.size else np.zeros((0, BUNDLE), np.float32)
    )
    if shared.shape[1] != BUNDLE:
        raise ValueError("its weights do not fit its design")
    return Weights(np.pad(dense, [(0, 0), (0, -dense.shape[1] % BUNDLE)]), shared).copy()


def _table(archive: zipfile.ZipFile, name: str, rows: int) -> FloatTable:
    """Read a table of weights. The shape is checked first, since numpy takes the memory for whatever is declared."""
    part = _part(archive, name, _MOST_TABLE_BYTES)
    with archive.open(part) as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise ValueError(f"its {name} is no table of weights")
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if dtype != _WEIGHT or len(shape) != 2 or shape[0] != rows:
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
