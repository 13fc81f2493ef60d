"""Finding equal wires of a propnet by structural hashing, with no search."""

import numpy as np

from ggp.core.propnet import Propnet
from ggp.reasoner.proving.normal_form import NormalForm
from ggp.runtime.arrays import Flags, Ints, Longs
from ggp.runtime.limit import Limit


class StructuralHasher:
    """Compares some outputs of a propnet with those of copies whose inputs are in another order."""

    def __init__(self, propnet: Propnet, outputs: Ints) -> None:
        self.outputs = outputs
        self._propnet = propnet
        self._made: dict[bool, tuple[NormalForm, Longs | None]] = {}

    def are_alike(self, sources: Longs, wires: Ints, their_wires: Ints, limit: Limit) -> Flags:
        """Whether each of some outputs always equals its partner in a copy whose input `i` is our `sources[i]`.

        False proves nothing.
        """
        are_alike = np.zeros(len(wires), bool)
        for multiplies_out in (False, True):  # Most rules do without, which is much quicker.
            if multiplies_out not in self._made:
                form = NormalForm(self._propnet, self.outputs, multiplies_out=multiplies_out)
                self._made[multiplies_out] = form, form.given(np.arange(len(sources)), limit)
            form, ours = self._made[multiplies_out]
            if ours is not None and (theirs := form.given(sources, limit)) is not None:
                are_alike |= ours[wires] == theirs[their_wires]
            if are_alike.all() or limit.is_up:
                break
        return are_alike
