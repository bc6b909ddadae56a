"""Groups of the International Standard Classification of Occupations (ISCO), as a taxonomy."""

import logging
import re
from collections.abc import Iterable

from cddgen.titles.taxonomy.taxonomy import Entry, description_entries

CODE = re.compile(r"\d{1,4}")
ADDRESS_END = re.compile(r"/C(\d{1,4})$")
# A description goes on with examples of the group, and then with other groups' occupations.
EXAMPLES = re.compile(r"^\s*Examples? of .*classified here.*$", re.MULTILINE)
OTHER_GROUPS = re.compile(
    r"^\s*(?:.*classified elsewhere|Excluded from this|Notes?\b|Occupations in this .*classified)",
    re.MULTILINE,
)
log = logging.getLogger("cddgen")


def with_leading_zero(code: str, address: str) -> str:
    """A spreadsheet turns the armed forces' 0110 into 110, but leaves the address .../C0110."""
    match = ADDRESS_END.search(address)
    return match[1] if match and match[1].lstrip("0") == code.lstrip("0") else code


def narrowest(codes: Iterable[str]) -> set[str]:
    """Leaves out a group that has a subgroup: a baker is 7512, and not 751 or 7 as well."""
    distinct = set(codes)
    broader = {code[:length] for code in distinct for length in range(1, len(code))} & distinct
    if broader:
        log.info(f"ISCO's broader groups ({len(broader)}) are left to `normalize --level`.")
    return distinct - broader


def group_entries(code: str, description: str) -> list[Entry]:
    """The description's sentences, and its examples as names."""
    about_group = OTHER_GROUPS.split(description, maxsplit=1)[0]
    prose, *examples = EXAMPLES.split(about_group, maxsplit=1)
    lines = examples[0].splitlines() if examples else []
    names = [Entry(code, "common", line.strip().removeprefix("-")) for line in lines]
    return names + description_entries(code, prose)
