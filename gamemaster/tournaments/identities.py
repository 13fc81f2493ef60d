"""Whether two entries in the settings of tournaments are the same player."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from ggp.hosting.spec import meaning_of
from ggp.players.registry import BUILT_IN

PlayerEntry: TypeAlias = Mapping[str, Any]
"""A player's `name`, `spec`, `code_hash` and, from format 2, the `parts` of its fingerprint."""


def changes_between(before: PlayerEntry, now: PlayerEntry) -> Iterator[str]:
    """How a player has changed, in words. Another path to the same file, or another spelling, is no change."""
    name = now["name"]
    old_parts = before.get("parts")
    new_parts = now.get("parts")
    old_spec = str(before.get("spec"))
    new_spec = str(now.get("spec"))
    if meaning_of(old_spec) != meaning_of(new_spec):
        yield f"{name} was {old_spec}, and is now {new_spec}"
        return
    if old_parts and new_parts:
        changed = [part for part in {**old_parts, **new_parts} if old_parts.get(part) != new_parts.get(part)]
        if changed:
            yield f"{' and '.join(changed)} of {name} {'has' if len(changed) == 1 else 'have'} changed"
        if (
            new_spec.partition(":")[0].lower() not in BUILT_IN
        ):  # Whose hash is of its evaluation file, which is no part.
            return
    if before.get("code_hash") != now.get("code_hash"):
        yield f"the code or attributes of {name} have changed"


def is_same_player(one: PlayerEntry, other: PlayerEntry) -> bool:
    """Whatever their names."""
    return not any(changes_between(one, other))


def common_names(folders: Iterable[Iterable[PlayerEntry]]) -> Iterator[dict[str, str]]:
    """For each folder, the name in a joint report of each of its players.

    A player without a label is named by its text, which may be spelt otherwise in each folder. The first one holds.
    """
    known: list[PlayerEntry] = []
    for entries in map(list, folders):
        names = {entry["name"]: entry["name"] for entry in entries}
        for entry in entries:
            aliases = (
                x["name"]
                for x in known
                if meaning_of(x["name"]) == meaning_of(entry["name"]) and is_same_player(x, entry)
            )
            alias = next(aliases, None)
            if alias and alias not in names.values():
                names[entry["name"]] = alias
        known += [entry for entry in entries if names[entry["name"]] == entry["name"]]
        yield names


def first_twins(entries: Iterable[PlayerEntry]) -> dict[str, str]:
    """For each name of one folder, the first name under which the same player has entered."""
    listed = list(entries)
    return {x["name"]: next(twin["name"] for twin in listed if is_same_player(twin, x)) for x in listed}
