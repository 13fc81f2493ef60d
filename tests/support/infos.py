"""Comparing the infos of Gymnasium's vector environments."""

import numpy as np


def assert_same_info(ours, theirs):
    assert ours.keys() == theirs.keys()
    for key in (key for key in theirs if not key.startswith("_")):
        rows = theirs[f"_{key}"]
        assert (ours[f"_{key}"] == rows).all()
        if key == "final_info":
            assert_same_info(ours[key], theirs[key])
        elif key != "illegal":
            assert ours[key].dtype == theirs[key].dtype
            assert np.array_equal(list(ours[key][rows]), list(theirs[key][rows]))
