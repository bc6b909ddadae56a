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
from cddgen.titles.tables import columns_like
from cddgen.titles.taxonomy import isco, onet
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
    if len(pairs) == 1 and (given.code or re.search("code|concepturi", folded(pairs[0][0]))):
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
    if column and columns_like(list(table.columns), exactly=[column]):
        return texts(table, column)
    return [""] * len(table)


def is_isco_groups_file(table: pd.DataFrame) -> bool:
    return set(map(tidy, optional_texts(table, "conceptType"))) == {"ISCOGroup"}


def choose_columns(table: pd.DataFrame, given: Columns) -> tuple[str, str, str | None, str | None]:
    """The columns of codes, titles, descriptions and groups."""
    names = list(table.columns)
    if is_isco_groups_file(table) and not given.code:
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


def from_table(table: pd.DataFrame, given: Columns) -> Taxonomy:
    code_column, title_column, descriptions_column, group_column = choose_columns(table, given)
    codes = [tidy(code) for code in texts(table, code_column)]
    addresses = [tidy(address) for address in optional_texts(table, ESCO_ADDRESS)]
    credit = ESCO_CREDIT if any(addresses) else ""
    says_isco = is_isco_groups_file(table) or "isco" in folded(code_column)
    is_isco = says_isco and all(isco.CODE.fullmatch(code) for code in codes if code)
    if is_isco:
        codes = list(map(isco.with_leading_zero, codes, addresses))

    entries = name_entries(table, codes, title_column)
    for code, text in zip(codes, optional_texts(table, descriptions_column), strict=True):
        entries += isco.group_entries(code, text) if is_isco else description_entries(code, text)
    if is_isco:
        kept = isco.narrowest(codes)
        entries = [entry for entry in entries if entry.code in kept]

    grouped = zip(codes, map(tidy, optional_texts(table, group_column)), strict=True)
    groups = {code: group for code, group in grouped if group}
    if folded(group_column) == folded(ESCO_GROUP):
        # A spreadsheet drops the leading zero of the armed forces' groups.
        units = {code: group.zfill(4) for code, group in groups.items()}
        return assemble(entries, units, "isco", credit)
    if is_isco and not group_column:
        return assemble(entries, {code: code for code in codes}, "isco", credit)
    if folded(code_column) == folded(onet.CODE) and not group_column:
        detailed = {code: onet.detailed_group(code) for code in codes}
        return assemble(entries, detailed, "soc", onet.CREDIT)
    return assemble(entries, groups, "own", credit)
