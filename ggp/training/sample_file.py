"""`SampleFile`: the samples of a run of training, as arrays in a `.npz` file."""

import contextlib
import math
import os
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from ggp.core.engine import Engine
from ggp.errors import RecordError, UsageError
from ggp.evaluation.network.samples import Samples
from ggp.evaluation.scale import Scale
from ggp.records.files import prepare_folder
from ggp.runtime.bits import unpack_flags
from ggp.runtime.storage import put_in_place

_BYTES_AT_ONCE = 1 << 20


class SampleFile:
    """Gathers samples, and writes them when its `with` block ends, even by an error or by Ctrl-C.

    Until then each array grows in a file without a name, so a long run takes no more memory than a short one.
    """

    def __init__(self, path: Path, engine: Engine) -> None:
        """Raises `UsageError` now, and not after the training, if the path will not do."""
        _check(path)
        vocabulary = engine.vocabulary
        assert vocabulary
        self._path = path
        self._scale = Scale(engine)
        self._facts = len(vocabulary.facts)
        self._seats = engine.traits.seats
        move_roles = np.arange(len(engine.roles), dtype=np.int32).repeat(np.diff(vocabulary.first_move))
        self._is_by_a_player = np.isin(move_roles, self._seats)
        self._legend = {
            "roles": np.array(engine.roles, str),
            "facts": np.array(vocabulary.facts, str),
            "moves": np.array(vocabulary.moves, str),
            "move_roles": move_roles,
        }
        self._first_rows: dict[str, NDArray[Any]] = {
            "states": np.zeros((0, math.ceil(self._facts / 8)), np.uint8),
            "values": np.zeros((0, len(engine.roles)), np.float32),
            "policy_starts": np.zeros(1, np.int64),
            "policy_moves": np.zeros(0, np.int32),
            "policy_shares": np.zeros(0, np.float32),
        }
        self._lengths = dict.fromkeys(self._first_rows, 0)
        self._cleanup = contextlib.ExitStack()
        self._spools: dict[str, IO[bytes]] = {}

    @property
    def count(self) -> int:
        """How many samples it has."""
        return self._lengths["states"]

    def __enter__(self) -> Self:
        with self._writing():
            for name in self._first_rows:
                self._spools[name] = self._cleanup.enter_context(tempfile.TemporaryFile(dir=self._path.parent))
        self._append(self._first_rows)
        return self

    def __exit__(self, _kind: object, failure: BaseException | None, _traceback: object) -> None:
        """A run that has failed before its first sample leaves an earlier file as it is."""
        with self._writing(), self._cleanup:
            if self.count or not failure:
                self._write()
        if self.count and failure:
            failure.add_note(f"Its samples are saved in {self._path}.")

    def add(self, samples: Samples) -> None:
        """Take in more samples. Chance has no policy, so its moves are left out."""
        is_kept = self._is_by_a_player[samples.moves]
        self._append(
            {
                "states": np.packbits(unpack_flags(samples.states, self._facts), axis=1),
                "values": self._scale.goals_of(samples.values),
                "policy_starts": self._lengths["policy_moves"]
                + samples.counts[:, self._seats].sum(axis=1).cumsum(dtype=np.int64),
                "policy_moves": samples.moves[is_kept],
                "policy_shares": samples.shares[is_kept],
            }
        )

    def _append(self, rows: dict[str, NDArray[Any]]) -> None:
        """The lengths change last, and all at once. So an interruption leaves the arrays in step."""
        with self._writing():
            for name, own in rows.items():
                self._spools[name].write(own.astype(self._first_rows[name].dtype).tobytes())
        self._lengths = {name: length + len(rows[name]) for name, length in self._lengths.items()}

    def _write(self) -> None:
        """Readers see the old file, or the whole new one."""
        partial = self._path.with_name(f".{uuid.uuid4().hex}.partial")
        self._cleanup.callback(partial.unlink, missing_ok=True)
        with zipfile.ZipFile(partial, "w") as archive:
            for name, array in self._legend.items():
                with archive.open(f"{name}.npy", "w") as file:
                    np.lib.format.write_array(file, array, allow_pickle=False)
            for name in self._spools:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                    self._copy(name, file)
        put_in_place(partial, self._path)

    def _copy(self, name: str, file: IO[bytes]) -> None:
        like = self._first_rows[name]
        shape = (self._lengths[name], *like.shape[1:])
        np.lib.format.write_array_header_1_0(file, {"descr": like.dtype.str, "fortran_order": False, "shape": shape})
        spool = self._spools[name]
        spool.seek(0)
        for left in range(math.prod(shape) * like.itemsize, 0, -_BYTES_AT_ONCE):
            file.write(spool.read(min(left, _BYTES_AT_ONCE)))

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as failure:
            raise RecordError(f"cannot write the samples to {self._path}: {failure.strerror}") from None


def _check(path: Path) -> None:
    if path.suffix.lower() != ".npz":
        raise UsageError(f"the file for the samples must end in .npz, and {path} does not")
    prepare_folder(path.parent)
    try:
        if not os.path.lexists(path):
            path.touch(exist_ok=False)  # Only then does Windows say that it will not have a name.
            path.unlink()
        is_no_file = path.exists() and not path.is_file()
    except OSError as failure:
        raise UsageError(f"cannot write the samples to {path}: {failure.strerror}") from None
    if is_no_file:
        raise UsageError(f"cannot write the samples to {path}: it is not a file")
