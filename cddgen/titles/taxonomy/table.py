"""A taxonomy in one table: ESCO's occupations, ISCO's groups, or the user's own codes."""

import dataclasses
import itertools
import logging
import re
from collections.abc import Sequence

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import find_name, folded, tidy
from cddgen.files.passthrough import texts
from cddgen.titles.tables import columns_like, same_name
from cddgen.titles.taxonomy import isco, onet, soc
from cddgen.titles.taxonomy.groups import broader_codes
from cddgen.titles.taxonomy.taxonomy import Entry, Taxonomy, assemble, description_entries

ESCO_CREDIT = "This uses the ESCO classification of the European Commission."
ESCO_ADDRESS, ESCO_GROUP = "conceptUri", "iscoGroup"
OTHER_NAMES = ("altLabels", "hiddenLabels")
BETWEEN_NAMES = re.compile(r"\n| \| ")
# The usual names of each column, and the words by which other names give it away.
CODE_NAMES, TITLE_NAMES = (ESCO_ADDRESS, "code"), ("preferredLabel", "title")
CODE_WORDS, TITLE_WORDS = r"code|(?<![a-z])id(?![a-z])", "title|name|label|occupations?$"
log = logging.getLogger("cddgen")


@dataclasses.dataclass(frozen=True)
class Columns:
    """The names of a table's columns. One that the user leaves out is looked for."""

    code: str | None = None
    title: str | None = None
    description: str | None = None
    group: str | None = None

    def names(self) -> list[str]:
        return [name for name in dataclasses.astuple(self) if name]


def own_spelling(names: Sequence[str], given: str | None) -> list[str]:
    return [names[find_name("column", given, names)]] if given else []


def subject(name: str) -> str:
    """What a column is about: "soc2019" for both "SOC 2019 Code" and "SOC 2019 Title"."""
    return re.sub(r"code|title|name|label|[\W_]", "", folded(name))


def code_and_title(names: Sequence[str], given: Columns) -> tuple[str, str]:
    """Chooses only where one pair of columns could be meant."""
    codes = own_spelling(names, given.code)
    codes = codes or columns_like(names, exactly=CODE_NAMES, containing=CODE_WORDS)
    titles = own_spelling(names, given.title)
    titles = titles or columns_like(names, exactly=TITLE_NAMES, containing=TITLE_WORDS)
    pairs = [(code, title) for code, title in itertools.product(codes, titles) if code != title]
    if len(pairs) > 1:
        pairs = [(code, title) for code, title in pairs if subject(code) == subject(title)]
    # An id may be the code or only the row's number. It casts doubt, and is never chosen.
    if len(pairs) == 1 and (given.code or re.search("code|uri$", folded(pairs[0][0]))):
        return pairs[0]
    raise UserError(
        f"Cannot tell which of the taxonomy's columns {list(names)} hold the codes and the titles. "
        "Name them with --code-column and --title-column."
    )


def description_column(names: Sequence[str], given: str | None) -> str | None:
    usual = ("description", "definition")
    found = own_spelling(names, given)
    found = found or columns_like(names, exactly=usual, containing="|".join(usual))
    if len(found) > 1:
        raise UserError(f"Choose among the columns {found} with --description-column.")
    return found[0] if found else None


def optional_texts(table: pd.DataFrame, column: str | None) -> list[str]:
    """The cells, which are empty if the table has no such column."""
    found = columns_like(list(table.columns), exactly=[column]) if column else []
    return texts(table, found[0]) if found else [""] * len(table)


def is_isco_groups_file(table: pd.DataFrame) -> bool:
    """Whether it is ESCO's file of ISCO's groups, by either of the columns that say so."""
    types, addresses = optional_texts(table, "conceptType"), optional_texts(table, ESCO_ADDRESS)
    return set(map(folded, types)) == {"iscogroup"} or all(map(isco.ADDRESS_END.search, addresses))


def choose_columns(table: pd.DataFrame, given: Columns) -> tuple[str, str, str | None, str | None]:
    """The columns of codes, titles, descriptions and groups."""
    names = list(table.columns)
    if is_isco_groups_file(table) and columns_like(names, exactly=["code"]) and not given.code:
        given = dataclasses.replace(given, code="code")
    code, title = code_and_title(names, given)
    rest = [name for name in names if name not in (code, title)]
    description = description_column(rest, given.description)
    groups = own_spelling(names, given.group) or columns_like(rest, exactly=[ESCO_GROUP, "group"])
    chosen = code, title, description, groups[0] if groups else None
    roles = zip(("codes", "titles", "descriptions", "groups"), chosen, strict=True)
    log.info("The taxonomy has %s.", ", ".join(f"{what} in {at!r}" for what, at in roles if at))
    return chosen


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
        codes = list(map(isco.restored_code, codes, addresses))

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
