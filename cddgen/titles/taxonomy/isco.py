"""Codes and descriptions of the International Standard Classification of Occupations (ISCO)."""

import re

from cddgen.titles.taxonomy.taxonomy import Entry, description_entries

CODE = re.compile(r"[0-9]{1,4}(?:\.0)?")  # pandas writes a column with a gap as floats.
ADDRESS_END = re.compile(r"/isco/C(\d{1,4})$")
# A description goes on with examples of the group, and then with other groups' occupations.
EXAMPLES = re.compile(r"^ *Examples? of .*classified here.*$", re.MULTILINE)
OTHER_GROUPS = re.compile(
    r"^ *(?:Some related occupation|Excluded from this|Notes?\b|Occupations in this .* into the)",
    re.MULTILINE,
)


def restored_code(code: str, address: str) -> str:
    """A spreadsheet turns the armed forces' 0110 into 110, but leaves the address .../C0110."""
    code, match = code.removesuffix(".0"), ADDRESS_END.search(address)
    return match[1] if match and match[1].lstrip("0") == code.lstrip("0") else code


def unit_group(code: str) -> str:
    """Its four digits, whatever a spreadsheet made of them."""
    return code.removesuffix(".0").zfill(4)


def group_entries(code: str, description: str) -> list[Entry]:
    """The description's sentences, and its examples as names."""
    about_group = OTHER_GROUPS.split(description, maxsplit=1)[0]
    prose, *examples = EXAMPLES.split(about_group, maxsplit=1)
    lines = examples[0].splitlines() if examples else []
    names = [Entry(code, "common", line.strip().removeprefix("-")) for line in lines]
    return names + description_entries(code, prose)
