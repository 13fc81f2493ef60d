"""Whether two entries in the settings of tournaments are the same player."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from ggp.hosting.spec import meaning_of

PlayerEntry: TypeAlias = Mapping[str, Any]
"""A player's `name`, its `spec`, and the `parts` of its fingerprint."""


def change_between(before: PlayerEntry, now: PlayerEntry) -> str | None:
    """How a player has changed, if it has. Another path to the same file, or another spelling, is no change."""
    name = now["name"]
    old_spec = str(before.get("spec"))
    new_spec = str(now.get("spec"))
    if meaning_of(old_spec) != meaning_of(new_spec):
        return f"{name} was {old_spec}, and is now {new_spec}"
    old_parts = before["parts"]
    new_parts = now["parts"]
    changed = [part for part in old_parts | new_parts if old_parts.get(part) != new_parts.get(part)]
    if changed:
        return f"{' and '.join(changed)} of {name} {'has' if len(changed) == 1 else 'have'} changed"
    return None


def is_same_player(one: PlayerEntry, other: PlayerEntry) -> bool:
    """Whether two entries are the same player, whatever their names."""
    return change_between(one, other) is None


def common_names(folders: Iterable[Iterable[PlayerEntry]]) -> Iterator[dict[str, str]]:
    """For each folder, the name in a joint report of each of its players.

    A player without a label is named by its text, which may be spelt otherwise in each folder. The first one holds.
    """
    known: list[PlayerEntry] = []
    for entries in map(list, folders):
        names = {entry["name"]: entry["name"] for entry in entries}
        for entry in entries:
            alias = next((other["name"] for other in known if _is_respelt(other, entry)), None)
            if alias and alias not in names.values():
                names[entry["name"]] = alias
        known += [entry for entry in entries if names[entry["name"]] == entry["name"]]
        yield names


def _is_respelt(one: PlayerEntry, other: PlayerEntry) -> bool:
    return meaning_of(one["name"]) == meaning_of(other["name"]) and is_same_player(one, other)


def first_twins(entries: Iterable[PlayerEntry]) -> dict[str, str]:
    """For each name of one folder, the first name under which the same player has entered."""
    listed = list(entries)
    return {entry["name"]: next(twin["name"] for twin in listed if is_same_player(twin, entry)) for entry in listed}
