"""The broader groups of an occupation, by SOC's or ISCO's numbering."""

from collections.abc import Callable, Mapping

from cddgen.errors import UserError, unknown
from cddgen.titles.taxonomy.taxonomy import Occupations

# The few minor groups of SOC that take four digits.
LONG_MINORS = ("15-11", "15-12", "31-11", "51-51")
# The physicians have more than nine codes, and so run on past their broad group's digits.
OVERFLOWING_BROAD_GROUPS = {"29-1220": "29-1210"}


def soc_broad(detailed: str) -> str:
    broad = detailed[:6] + "0"
    return OVERFLOWING_BROAD_GROUPS.get(broad, broad)


def soc_minor(detailed: str) -> str:
    return detailed[:5] + "00" if detailed.startswith(LONG_MINORS) else detailed[:4] + "000"


# By scheme and level, what turns an occupation's narrowest group into that level's.
LEVELS: dict[str, dict[str, Callable[[str], str]]] = {
    "soc": {
        "detailed": lambda detailed: detailed,
        "broad": soc_broad,
        "minor": soc_minor,
        "major": lambda detailed: detailed[:2] + "-0000",
    },
    "isco": {
        "unit": lambda unit: unit,
        "minor": lambda unit: unit[:3],
        "submajor": lambda unit: unit[:2],
        "major": lambda unit: unit[:1],
    },
    "own": {"group": lambda group: group},
}


def broader_codes(groups: Mapping[str, str], scheme: str) -> set[str]:
    """The codes that are another code's group at some level. `groups` has each one's narrowest."""
    levels = LEVELS[scheme].values()
    above = {
        level(group) for code, group in groups.items() for level in levels if level(group) != code
    }
    return above & groups.keys()


def groups_at(occupations: Occupations, level: str) -> list[str]:
    """An occupation without a group stands for itself."""
    levels = LEVELS[occupations.scheme]
    if not any(occupations.groups):
        raise UserError("This model's taxonomy has no groups. Train one with --group-column.")
    if level not in levels:
        raise unknown("level", level, levels)
    pairs = zip(occupations.codes, occupations.groups, strict=True)
    return [levels[level](group) if group else code for code, group in pairs]
