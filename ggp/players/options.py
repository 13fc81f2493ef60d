"""The `key=value,key=value` part of a player's name, as arguments for a class."""

import contextlib
import inspect
import re
from collections.abc import Callable, Mapping

from ggp.errors import UsageError
from ggp.wording import printable, suggestion

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def split_options(text: str) -> dict[str, str]:
    options: dict[str, str] = {}
    # A comma that starts no option belongs to the value before it.
    for option in re.split(r",(?=\s*\w+\s*=)", text.rstrip(", ")) if text.strip() else ():
        key, equals, value = (part.strip() for part in option.partition("="))
        if not equals or not key.isidentifier():
            raise UsageError(f"an option is written key=value, not {printable(option)}")
        if key in options:
            raise UsageError(f"the option {key} is given twice")
        options[key] = value
    return options


def typed_options(name: str, factory: Callable[..., object], options: Mapping[str, str]) -> dict[str, object]:
    """Each value is read as its parameter's annotation says; failing that, as whatever it looks like."""
    parameters = inspect.signature(factory).parameters.values()
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
    for key in options:
        if key not in named and not takes_any:
            hint = suggestion(key, named, most=1) or (f" (it has {', '.join(named)})" if named else "")
            raise UsageError(f"{name} has no option {key}{hint}")
    return {key: _read(key, text, _type_name(named.get(key))) for key, text in options.items()}


def _type_name(parameter: inspect.Parameter | None) -> str:
    """`int` for `int`, `int | None` and `"int"` alike."""
    annotation = parameter.annotation if parameter else ""
    return str(getattr(annotation, "__name__", annotation)).removesuffix(" | None")


def _read(key: str, text: str, type_name: str) -> object:
    try:
        match type_name:
            case "str":
                return text
            case "bool":
                return _TRUTH[text.lower()]
            case "int":
                return _whole_number(text)
            case "float":
                return float(text)
    except (KeyError, ValueError):
        wanted = {"bool": "true or false", "int": "a whole number", "float": "a number"}[type_name]
        raise UsageError(f"{key} must be {wanted}, not {printable(text) or 'empty'}") from None
    for number in (int, float):
        with contextlib.suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _whole_number(text: str) -> int:
    """`1e6` is one too."""
    return int(float(text)) if re.fullmatch(r"\d+e\d{1,2}", text.lower()) else int(text)
