"""Sums and products over the rows of the dense table, each of which is as wide as the hidden layer: some bundles."""

from ggp.runtime.arrays import FloatTable
from ggp.runtime.bundles import Bundle, load, splat, store, total
from ggp.runtime.jit import inlined


@inlined
def add_bundle(table: FloatTable, row: int, amounts: Bundle) -> None:
    """Add to one bundle of a table."""
    store(table, row, load(table, row) + amounts)


@inlined
def add_row(layer: FloatTable, weights: FloatTable, row: int, factor: float) -> None:
    """Add a multiple of a row to a layer."""
    for part in range(len(layer)):
        add_bundle(layer, part, splat(factor) * load(weights, row * len(layer) + part))


@inlined
def add_to_row(table: FloatTable, row: int, layer: FloatTable, factor: float) -> None:
    """Add a multiple of a layer to a row."""
    for part in range(len(layer)):
        add_bundle(table, row * len(layer) + part, splat(factor) * load(layer, part))


@inlined
def dot(layer: FloatTable, weights: FloatTable, row: int) -> float:
    """The product of a layer and a row."""
    products = splat(0)
    for part in range(len(layer)):
        products += load(layer, part) * load(weights, row * len(layer) + part)
    return total(products)
