"""Colours for roles and pieces."""

from collections.abc import Mapping, Sequence

from ggp.gdl.rulesheet import CHANCE

NEUTRAL = "#7b8494"
_FOR_ROLES = ("#2f7de1", "#e5484d", "#2fa66a", "#f2b724", "#9257d6", "#17a9b8", "#f07f2e", "#e066a8")
FOR_THINGS = ("#e09a2b", "#3aa68c", "#8f6bd1", "#d9668f", "#5b9bd5", "#86a83c", "#b9774d", "#5f7a99")

# A role that is called red would look wrong in any other colour.
_NAMED = {
    "white": "#f7f5ef",
    "black": "#2a2d34",
    **dict(zip(("blue", "red", "green", "yellow", "purple", "teal", "orange", "pink"), _FOR_ROLES, strict=True)),
}


def named_colour(symbol: str) -> str | None:
    return _NAMED.get(symbol)


def role_colours(roles: Sequence[str], given: Mapping[str, str]) -> list[str]:
    fixed = {role: given.get(role) or (NEUTRAL if role == CHANCE else named_colour(role)) for role in roles}
    free = (colour for colour in _FOR_ROLES if colour not in fixed.values())
    return [fixed[role] or next(free, NEUTRAL) for role in roles]
