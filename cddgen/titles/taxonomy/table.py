"""A taxonomy in one table: ESCO's occupations, ISCO's groups, or the user's own codes."""

import logging
import re
from collections.abc import Sequence

import pandas as pd

from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import texts
from cddgen.titles.tables import same_name
from cddgen.titles.taxonomy import isco, onet, soc
from cddgen.titles.taxonomy.columns import (
    ESCO_ADDRESS,
    ESCO_GROUP,
    Columns,
    choose_columns,
    is_isco_groups_file,
    optional_texts,
)
from cddgen.titles.taxonomy.groups import broader_codes
from cddgen.titles.taxonomy.taxonomy import Entry, Taxonomy, assemble, description_entries

ESCO_CREDIT = "This uses the ESCO classification of the European Commission."
OTHER_NAMES = ("altLabels", "hiddenLabels")
BETWEEN_NAMES = re.compile(r"\n| \| ")
log = logging.getLogger("cddgen")


def name_entries(table: pd.DataFrame, codes: Sequence[str], title_column: str) -> list[Entry]:
    titles = zip(codes, texts(table, title_column), strict=True)
    entries = [Entry(code, "main", title) for code, title in titles]
    for column in OTHER_NAMES:
        for code, cell in zip(codes, optional_texts(table, column), strict=True):
            entries += [Entry(code, "other", name) for name in BETWEEN_NAMES.split(cell)]
    return entries


def scheme_of_codes(table: pd.DataFrame, code_column: str, codes: Sequence[str]) -> str:
    """Codes are ISCO's or SOC's if the table says so, and they all have that form."""
    name, given = folded(code_column), [code for code in codes if code]
    if ("isco" in name or is_isco_groups_file(table)) and all(map(isco.CODE.fullmatch, given)):
        return "isco"
    return "soc" if "soc" in name and all(map(soc.CODE.fullmatch, given)) else "own"


def named_groups(
    table: pd.DataFrame, column: str, codes: Sequence[str]
) -> tuple[str, dict[str, str]]:
    """The scheme of a column of groups, and each code's group."""
    pairs = zip(codes, map(tidy, texts(table, column)), strict=True)
    groups = {code: group for code, group in pairs if group}
    if not same_name(column, ESCO_GROUP):
        return "own", groups
    if odd := [group for group in groups.values() if not isco.CODE.fullmatch(group)]:
        log.warning(f"Left out the groups that are not ISCO's: {len(odd):,}, such as {odd[0]!r}.")
    units = {code: group for code, group in groups.items() if isco.CODE.fullmatch(group)}
    return "isco", {code: isco.unit_group(group) for code, group in units.items()}


def from_table(table: pd.DataFrame, given: Columns) -> Taxonomy:
    code_column, title_column, descriptions_column, group_column = choose_columns(table, given)
    codes = [tidy(code) for code in texts(table, code_column)]
    addresses = [tidy(address) for address in optional_texts(table, ESCO_ADDRESS)]
    scheme = scheme_of_codes(table, code_column, codes)
    if scheme == "isco":
        codes = list(map(isco.restored_code, codes, addresses, strict=True))

    entries = name_entries(table, codes, title_column)
    entries_of = isco.group_entries if scheme == "isco" else description_entries
    for code, text in zip(codes, optional_texts(table, descriptions_column), strict=True):
        entries += entries_of(code, text)

    groups = {}
    if scheme != "own":
        # A published structure lists every level, but a baker is 7512, and not 751 or 7 as well.
        groups = {code: soc.detailed_group(code) if scheme == "soc" else code for code in codes}
        if broader := broader_codes(groups, scheme):
            log.info(f"Codes of broader groups ({len(broader):,}) are left to `normalize --level`.")
            entries = [entry for entry in entries if entry.code not in broader]
    if group_column:
        scheme, groups = named_groups(table, group_column, codes)

    credit = onet.CREDIT if "o*net" in folded(code_column) else ""
    return assemble(entries, groups, scheme, ESCO_CREDIT if any(addresses) else credit)
