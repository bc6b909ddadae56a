"""The broader groups of an occupation, by SOC's or ISCO's numbering."""

from collections.abc import Callable

from cddgen.errors import UserError, unknown
from cddgen.titles.taxonomy import Occupations

# The few minor groups of SOC that take four digits, and the one broad group with over nine codes.
LONG_MINORS = ("15-11", "15-12", "31-11", "51-51")
PHYSICIANS = {"29-1220": "29-1210"}
LEVELS: dict[str, dict[str, Callable[[str], str]]] = {
    "soc": {
        "detailed": lambda soc: soc,
        "broad": lambda soc: PHYSICIANS.get(soc[:6] + "0", soc[:6] + "0"),
        "minor": lambda soc: soc[:5] + "00" if soc.startswith(LONG_MINORS) else soc[:4] + "000",
        "major": lambda soc: soc[:2] + "-0000",
    },
    "isco": {
        "unit": lambda isco: isco,
        "minor": lambda isco: isco[:3],
        "submajor": lambda isco: isco[:2],
        "major": lambda isco: isco[:1],
    },
    "own": {"group": lambda group: group},
}


def groups_at(occupations: Occupations, level: str) -> list[str]:
    """An occupation without a group stands for itself."""
    levels = LEVELS[occupations.scheme]
    if not any(occupations.groups):
        raise UserError("This model's taxonomy has no groups. Train with a column named 'group'.")
    if level not in levels:
        raise unknown("level", level, levels)
    pairs = zip(occupations.codes, occupations.groups, strict=True)
    return [levels[level](group) if group else code for code, group in pairs]
