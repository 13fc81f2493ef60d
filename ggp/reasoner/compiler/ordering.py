"""An order for gates in which few results have to wait in memory.

Depth first, a result that several outputs share waits until the last of them has its turn. So a gate is brought
forward whenever that lets a result be forgotten: a ray of a queen then runs from end to end in one register.
"""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Flags, Ints, IntTable
from ggp.runtime.jit import inlined, kernel

_NONE = -1


class _Dependencies(NamedTuple):
    """Gates are numbered by their places in the first order."""

    operands: IntTable  # [gate]: the gates that it reads, each once, and then _NONE
    first_reader: Ints  # [gate]: where its readers start in `readers`; one more for the end
    readers: Ints
    is_final: Flags  # [gate]: it leaves no result waiting, since it only goes to outputs
    missing: Ints  # [gate]: how many of its operands have not been placed, or _NONE once it is due itself
    unread: Ints  # [gate]: how many of its readers have not been placed


def eager_order(nodes: Ints, operands: IntTable, is_output: Flags) -> Ints:
    """The nodes in a better order. `operands` and `is_output` have a row for every node of the graph."""
    places = np.full(len(operands), _NONE, np.int32)
    places[nodes] = np.arange(len(nodes))
    own = -np.sort(-places[operands[nodes]], axis=1)
    own[:, 1:][own[:, 1:] == own[:, :-1]] = _NONE
    own[own >= np.arange(len(nodes))[:, None]] = _NONE  # Feedback comes from the previous pass.
    readers, _ = np.nonzero(own != _NONE)
    read = own[own != _NONE]
    unread = np.bincount(read, minlength=len(nodes)).astype(np.int32)
    dependencies = _Dependencies(
        operands=own,
        first_reader=np.append(0, unread.cumsum()).astype(np.int32),
        readers=readers[np.argsort(read, kind="stable")].astype(np.int32),
        is_final=np.bincount(read[~is_output[nodes[readers]]], minlength=len(nodes)) == 0,
        missing=np.count_nonzero(own != _NONE, axis=1).astype(np.int32),
        unread=unread,
    )
    order, due = np.empty((2, len(nodes)), np.int32)
    _order(dependencies, order, due)
    return np.asarray(nodes[order])


def readers_first(targets: Ints, sources: Ints) -> tuple[Ints, Flags]:
    """An order for copies between registers in which none overwrites the source of a later one.

    Also returns which of them have to save their sources beforehand, to break a circle.
    """
    writer_of = {target: copy for copy, target in enumerate(targets.tolist())}
    is_saved = np.zeros(len(targets), bool)
    writers_first: dict[int, None] = {}
    for first in range(len(targets)):
        chain: dict[int, None] = {}
        copy: int | None = first
        while copy is not None and copy not in writers_first and copy not in chain:
            chain[copy] = None
            copy = writer_of.get(int(sources[copy]))
        if copy in chain:
            is_saved[next(reversed(chain))] = True
        writers_first.update(dict.fromkeys(reversed(chain)))
    return np.array(list(writers_first)[::-1], np.int32), is_saved


@inlined
def _frees_an_operand(dependencies: _Dependencies, gate: int) -> bool:
    freed = 0
    for operand in dependencies.operands[gate]:
        freed += operand != _NONE and dependencies.unread[operand] == 1
    return freed > 0


@inlined
def _place(dependencies: _Dependencies, gate: int, due: Ints, waiting: int) -> int:
    """Note that a gate is placed, and put those of its readers that should follow it on a stack. Returns its size."""
    readers = dependencies.readers[dependencies.first_reader[gate] : dependencies.first_reader[gate + 1]]
    for operand in dependencies.operands[gate]:
        if operand != _NONE:
            dependencies.unread[operand] -= 1
    for reader in readers:
        dependencies.missing[reader] -= 1
    for is_final in (False, True):  # The stack gives the final ones first.
        for reader in readers[::-1]:
            is_ready = dependencies.missing[reader] == 0 and dependencies.is_final[reader] == is_final
            if is_ready and (is_final or _frees_an_operand(dependencies, reader)):
                dependencies.missing[reader] = _NONE
                due[waiting] = reader
                waiting += 1
    return waiting


@kernel
def _order(dependencies: _Dependencies, order: Ints, due: Ints) -> None:
    placed = 0
    for first in range(len(order)):
        due[0] = first
        waiting = 0 if dependencies.missing[first] == _NONE else 1
        dependencies.missing[first] = _NONE
        while waiting:
            order[placed] = due[waiting - 1]
            waiting = _place(dependencies, order[placed], due, waiting - 1)
            placed += 1
