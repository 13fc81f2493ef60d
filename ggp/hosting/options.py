"""Options as a user writes them, and as the arguments of a user's own class."""

import inspect
import re
import sys
import typing
from collections.abc import Callable, Mapping

from ggp.errors import UsageError
from ggp.runtime import settings
from ggp.wording import printable

_SIMPLE_TYPES = {kind.__name__: kind for kind in (str, bool, int, float)}


def split_options(text: str) -> dict[str, str]:
    """The names and the values in a text such as `c=30,urgency=false`."""
    if not text.strip():
        return {}
    options: dict[str, str] = {}
    # A comma that starts no option belongs to the value before it.
    for option in re.split(r",(?=\s*\w+\s*=)", text.rstrip(", ")):
        key, equals, value = (part.strip() for part in option.partition("="))
        if not equals or not key.isidentifier():
            raise UsageError(f"an option is written key=value, not {printable(option)}")
        if key in options:
            raise UsageError(f"the option {key} is given twice")
        options[key] = value
    return options


def join_options(options: Mapping[str, str]) -> str:
    """The reverse of `split_options`."""
    return ",".join(map("=".join, options.items()))


def option_parameters(player_class: Callable[..., object]) -> dict[str, inspect.Parameter]:
    """The parameters that options can fill in a user's class, each annotated with a simple type or with None."""
    parameters = {}
    for parameter in _signature(player_class).parameters.values():
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            # By name, since an annotation may be a text that names what is imported only for type checkers.
            name = "" if typing.get_args(parameter.annotation) else getattr(parameter.annotation, "__name__", "")
            kind = _SIMPLE_TYPES.get(name or str(parameter.annotation).removesuffix(" | None"))
            parameters[parameter.name] = parameter.replace(annotation=kind)
    return parameters


def arguments_for(name: str, player_class: Callable[..., object], options: Mapping[str, str]) -> dict[str, object]:
    """The arguments of a user's class. Each is read as its annotation says, or else as whatever it looks like."""
    kinds = {key: parameter.annotation for key, parameter in option_parameters(player_class).items()}
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in _signature(player_class).parameters.values()):
        settings.check_names(options, kinds, owner=name)
    return {
        key: settings.convert(key, text, kinds[key], from_text=True) if kinds.get(key) else settings.guess(text)
        for key, text in options.items()
    }


def _signature(function: Callable[..., object]) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # Annotations are then evaluated when they are read, and may fail.
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    else:  # noqa: RET505 - type checkers want the branch
        return inspect.signature(function)
