"""The cells of a game and how they lie to each other, worked out from its rules and a little random play.

`survey.Survey` finds the grids, which `ggp.boards` draws. `deriving.geometry_of` goes on from there to the `Geometry`
by which a network shares its weights. None of this is proven, so it never decides a result.
"""
