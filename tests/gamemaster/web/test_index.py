"""The summaries that the server keeps of its files."""

import math

from gamemaster.web.index import RecordIndex


def test_a_look_at_one_folder_keeps_what_is_known_of_the_others(tmp_path):
    (tmp_path / "small").mkdir()
    for number in range(1100):
        (tmp_path / f"{number}.json").write_text("{", encoding="ascii")
    index = RecordIndex(tmp_path)
    _, small = folders = index.folders()
    assert index.contents(folders, seconds=math.inf).unread == 0
    index.contents([small])
    assert index.contents(index.folders(), seconds=-1).unread == 0
