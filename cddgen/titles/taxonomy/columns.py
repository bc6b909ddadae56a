"""Which columns of a taxonomy's table hold its codes, titles, descriptions and groups."""

import dataclasses
import itertools
import logging
import re
from collections.abc import Sequence

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import find_name, folded
from cddgen.files.passthrough import texts
from cddgen.titles.tables import columns_like
from cddgen.titles.taxonomy import isco

ESCO_ADDRESS, ESCO_GROUP = "conceptUri", "iscoGroup"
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
