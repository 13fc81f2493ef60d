"""Match records as JSON files."""

import hashlib
import json
import os
import re
import uuid
from pathlib import Path
from typing import Any

from ggp.errors import RecordError, UsageError
from ggp.records.record import CUT_OFF_WARNING, FORMAT, MatchRecord
from ggp.runtime.settings import convert, fields_of
from ggp.runtime.storage import patiently, writable, write_atomically

_FIELDS = fields_of(MatchRecord)
# Replays and reports rest on these. A flaw in another field, such as a time, does not cost the match.
_ESSENTIAL = (
    "id game roles players goals completed truncated moves opening percepts warnings tournament rules_hash rules "
    "score reported_score disqualified forfeited choices replaced logs"
)
_CHECKED_FIELDS = {name: _FIELDS[name] for name in _ESSENTIAL.split()} | {"errors": list[dict[str, Any]]}
_WITHOUT_A_SCORE = {"score": None, "reported_score": None, "disqualified": False}


class NewerFormat(RecordError):
    """A file is of a later format. It is not damaged, and must be left alone."""


def prepare_folder(folder: Path) -> None:
    """Find out now, and not after the match, that records cannot be written."""
    try:
        writable(folder)
    except OSError as failure:
        cause = "it is a file" if isinstance(failure, FileExistsError) else failure.strerror
        raise UsageError(f"cannot write to the folder {folder}: {cause}") from None


def file_name_for(text: str) -> str:
    """A part of a file's name, from a text that may come from the wire. Only letters and digits stay."""
    return "-".join(re.findall("[A-Za-z0-9_]+", text))[:60]


def distinct_name_for(text: str) -> str:
    """As `file_name_for`, with a hash. No two texts get one name, and none gets a name that Windows keeps."""
    return f"{file_name_for(text)}-{hashlib.sha256(text.encode('utf-8', 'replace')).hexdigest()[:8]}".lstrip("-")


def new_record_path(folder: Path, record: MatchRecord, title: str) -> Path:
    """A path that no other record has, which sorts by time."""
    return folder / f"{re.sub('[^0-9T]', '', record.started[:19])}-{file_name_for(title)}-{uuid.uuid4().hex[:6]}.json"


def write_file(path: Path, content: bytes, *, or_beside: bool = False) -> Path:
    """Write the whole file as `write_atomically` does, or raise a `RecordError` that names it."""
    try:
        return write_atomically(path, content, or_beside=or_beside)
    except OSError as failure:
        raise RecordError(f"cannot write {path}: {failure.strerror}") from None


def refuse_newer_format(path: str | os.PathLike[str], found: int, known: int) -> None:
    """Raise `NewerFormat` for a file that this version cannot read."""
    if found > known:
        raise NewerFormat(f"{path} has format {found}, and this version reads up to {known}: upgrade ggp")


def write_record(path: Path, record: MatchRecord) -> None:
    """Write a record as JSON, with one field to a line."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.to_json().items())
    write_file(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii"))


def read_record(path: str | os.PathLike[str]) -> MatchRecord:
    """Read a match record. Raises `RecordError` if the file is none, or is damaged."""
    try:
        content = json.loads(patiently(Path(path).read_bytes))
    except OSError as failure:
        raise RecordError(f"cannot read {path}: {failure.strerror}") from None
    except (ValueError, RecursionError):
        raise RecordError(f"{path} is damaged: it is not whole JSON") from None
    return record_from_json(content, path)


def record_from_json(content: Any, path: str | os.PathLike[str]) -> MatchRecord:
    """The record in a file's JSON. `path` names it in errors."""
    if not isinstance(content, dict) or type(content.get("format")) is not int:
        raise RecordError(f"{path} is not a match record")
    refuse_newer_format(path, content["format"], FORMAT)
    optional = {"percepts": [], "opening": 0, "strategies": {}, "truncated": _tells_of_a_cut(content.get("warnings"))}
    optional |= {"forfeited": [], "choices": [], "replaced": [], "logs": {}}
    content = optional | _WITHOUT_A_SCORE | content
    missing = sorted(_FIELDS.keys() - content.keys())
    if missing:
        raise RecordError(f"{path} is damaged: it lacks {', '.join(missing)}")
    try:
        for name, hint in _CHECKED_FIELDS.items():
            convert(name, content[name], hint)
        record = MatchRecord(**{key: content[key] for key in _FIELDS})
        _check_roles(record)
    except UsageError as failure:
        raise RecordError(f"{path} is damaged: {failure}") from None
    return record


def _tells_of_a_cut(warnings: object) -> bool:
    return isinstance(warnings, list) and any(str(warning).startswith(CUT_OFF_WARNING) for warning in warnings)


def _check_roles(record: MatchRecord) -> None:
    for name in ("players", "goals", "moves", "percepts"):
        rows = record[name] if name in ("moves", "percepts") else [record[name]]
        if any(not row or len(row) != len(record.roles) for row in rows):
            raise UsageError(f"its {name} do not fit its roles")
    if len(record.choices) not in (0, len(record.roles)) or len(record.replaced) != len(record.choices):
        raise UsageError("its choices do not fit its roles")
    if any(error.get("role") not in record.roles for error in record.errors):
        raise UsageError("its errors do not fit its roles")
