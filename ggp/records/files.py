"""Match records as JSON files."""

import dataclasses
import json
import os
import re
import uuid
from pathlib import Path
from typing import Any

from ggp.errors import RecordError, UsageError
from ggp.gdl.source import decode
from ggp.records.record import FORMAT, MatchRecord, Placement
from ggp.runtime.storage import writable, write_atomically

_FIELDS = {entry.name for entry in dataclasses.fields(MatchRecord)}


class NewerFormat(RecordError):
    """The file is not damaged, and must be left alone."""


def prepare_folder(folder: Path) -> None:
    """Find out now, and not after the match, that records cannot be written."""
    try:
        writable(folder)
    except OSError as failure:
        cause = "it is a file" if isinstance(failure, FileExistsError) else failure.strerror
        raise UsageError(f"cannot write to the folder {folder}: {cause}") from None


def file_name_for(text: str) -> str:
    """Text may come from the wire, so only its letters and digits reach a file's name."""
    return "-".join(re.findall("[A-Za-z0-9_]+", text))[:60]


def new_record_path(folder: Path, record: MatchRecord, title: str) -> Path:
    return folder / f"{re.sub('[^0-9T]', '', record.started[:19])}-{file_name_for(title)}-{uuid.uuid4().hex[:6]}.json"


def write_file(path: Path, content: bytes) -> None:
    """The whole file, or a `RecordError` that names it."""
    try:
        write_atomically(path, content)
    except OSError as failure:
        raise RecordError(f"cannot write {path}: {failure.strerror}") from None


def refuse_newer_format(path: str | os.PathLike[str], found: int, known: int) -> None:
    if found > known:
        raise NewerFormat(f"{path} has format {found}, and this version reads up to {known}: upgrade ggp")


def write_record(path: Path, record: MatchRecord) -> None:
    """One field to a line."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.to_json().items())
    write_file(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii"))


def read_record(path: str | os.PathLike[str]) -> MatchRecord:
    """Read a match record. Raises `RecordError` if the file is none, or is damaged."""
    try:
        content = json.loads(decode(Path(path).read_bytes()))
    except OSError as failure:
        raise RecordError(f"cannot read {path}: {failure.strerror}") from None
    except (ValueError, RecursionError):
        raise RecordError(f"{path} is damaged: it is not whole JSON") from None
    return record_from_json(content, path)


def record_from_json(content: Any, path: str | os.PathLike[str]) -> MatchRecord:
    """`path` names it in errors."""
    if not isinstance(content, dict) or not _is(content.get("format"), int):
        raise RecordError(f"{path} is not a match record")
    refuse_newer_format(path, content["format"], FORMAT)
    content = {"percepts": [], **content}  # Format 1 does not require them.
    if missing := sorted(_FIELDS - content.keys()):
        raise RecordError(f"{path} is damaged: it lacks {', '.join(missing)}")
    if wrong := _first_wrong_field(content):
        raise RecordError(f"{path} is damaged: {wrong} is not as it should be")
    return MatchRecord(**{key: content[key] for key in _FIELDS})


def _is(value: object, kind: type) -> bool:
    return type(value) is kind


def _first_wrong_field(content: dict[str, Any]) -> str | None:
    def is_list(value: Any, kind: type, length: int | None = None) -> bool:
        return _is(value, list) and length in (None, len(value)) and all(type(item) is kind for item in value)

    if not is_list(roles := content["roles"], str) or not roles:
        return "roles"
    checks = {
        "game": _is(content["game"], str),
        "players": is_list(content["players"], str, len(roles)),
        "goals": is_list(content["goals"], int, len(roles)),
        "completed": _is(content["completed"], bool),
        "moves": _is(content["moves"], list) and all(is_list(joint, str, len(roles)) for joint in content["moves"]),
        "percepts": is_list(steps := content["percepts"], list)
        and all(is_list(step, list, len(roles)) and all(is_list(seen, str) for seen in step) for step in steps),
        "errors": is_list(content["errors"], dict) and all(error.get("role") in roles for error in content["errors"]),
        "warnings": is_list(content["warnings"], str),
        "tournament": (place := content["tournament"]) is None
        or (_is(place, dict) and all(_is(place.get(key), kind) for key, kind in Placement.__annotations__.items())),
        "id": _is(content["id"], str),
        "rules_hash": _is(content["rules_hash"], str),
        "rules": _is(content["rules"], str),
    }
    return next((name for name, is_right in checks.items() if not is_right), None)
