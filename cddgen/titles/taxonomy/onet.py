"""O*NET's database, in text, CSV or Excel files, under the names of any release since 20.1."""

import logging
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.passthrough import texts, whole_table
from cddgen.titles.tables import columns_like
from cddgen.titles.taxonomy.onet_download import locate
from cddgen.titles.taxonomy.release import Release, is_release, table_name
from cddgen.titles.taxonomy.soc import detailed_group
from cddgen.titles.taxonomy.taxonomy import Entry, Taxonomy, assemble, description_entries

CODE = "O*NET-SOC Code"
OCCUPATIONS = "occupation data"
# Release 30.3 renamed two tables and their columns. The newer name comes first.
OTHER_TITLES, OTHER_TITLE = ("Job Titles", "Alternate Titles"), ("Job Title", "Alternate Title")
SOFTWARE, PRODUCT = ("Software Skills", "Technology Skills"), ("Workplace Example", "Example")
REPORTED_TITLES, REPORTED_TITLE = ("Sample of Reported Titles",), ("Reported Job Title",)
TASKS, TASK = ("Task Statements",), ("Task",)
SHORT_TITLE, IN_DEMAND = ("Short Title",), ("In Demand",)
NO_VALUE = "n/a"
# "Chief Financial Officer (CFO)" holds two names.
BRACKETS = re.compile(r" \(|\)$")
CREDIT = (
    "This includes information from the O*NET Database by the U.S. Department of Labor, Employment "
    "and Training Administration (USDOL/ETA), used under the CC BY 4.0 license. O*NET is a "
    "trademark of USDOL/ETA, which has not approved, endorsed or tested these modifications."
)
log = logging.getLogger("cddgen")


def either(names: Sequence[str]) -> str:
    return " or ".join(map(repr, names))


def coded_cells(table: pd.DataFrame, column: Sequence[str]) -> list[tuple[str, str]]:
    """Each code with its cell in a column, which may have any of several names."""
    found = columns_like(list(table.columns), exactly=column)
    if not found:
        raise UserError(f"A table of O*NET has no column {either(column)}, only {[*table]}.")
    pairs = zip(texts(table, CODE), texts(table, found[0]), strict=True)
    return [(code, cell) for code, cell in pairs if cell != NO_VALUE]


def name_entries(table: pd.DataFrame, column: Sequence[str], kind: str) -> list[Entry]:
    cells = coded_cells(table, column)
    return [Entry(code, kind, name) for code, cell in cells for name in BRACKETS.split(cell)]


def software_entries(table: pd.DataFrame) -> list[Entry]:
    """The products that employers ask of an occupation, by which a list of skills points to it."""
    if not columns_like(list(table.columns), exactly=IN_DEMAND):
        return []
    wanted = table[[cell == "Y" for cell in texts(table, IN_DEMAND[0])]]
    return [Entry(code, "software", product) for code, product in coded_cells(wanted, PRODUCT)]


def find_table(
    release: Release, names: Sequence[str], beside: PurePosixPath | None = None
) -> pd.DataFrame | None:
    for name in names:
        if file := release.find(name.casefold(), beside):
            return release.table(file, [CODE])
    return None


def read_onet(release: Release, occupations_file: PurePosixPath) -> Taxonomy:
    """Nine in ten of its names are the other titles, so a database without them is refused."""

    def optional_table(names: Sequence[str]) -> pd.DataFrame | None:
        table = find_table(release, names, occupations_file)
        if table is None:
            log.warning("%s has no file %s, so the model learns less.", release.path, either(names))
        return table

    other_titles = find_table(release, OTHER_TITLES, occupations_file)
    if other_titles is None:
        raise UserError(
            f"{release.path} has no file {either(OTHER_TITLES)}, which holds most of O*NET's "
            f"names. Add it, or give the file {occupations_file.name!r} to learn from that alone."
        )
    occupations = release.table(occupations_file, [CODE])
    entries = [Entry(code, "main", title) for code, title in coded_cells(occupations, ["Title"])]
    groups = {entry.code: detailed_group(entry.code) for entry in entries}
    if (reported := optional_table(REPORTED_TITLES)) is not None:
        entries += name_entries(reported, REPORTED_TITLE, "common")
    entries += name_entries(other_titles, OTHER_TITLE, "other")
    if columns_like(list(other_titles.columns), exactly=SHORT_TITLE):
        entries += name_entries(other_titles, SHORT_TITLE, "other")
    for code, description in coded_cells(occupations, ["Description"]):
        entries += description_entries(code, description)
    if (tasks := optional_table(TASKS)) is not None:
        entries += [Entry(code, "task", task) for code, task in coded_cells(tasks, TASK)]
    if (software := find_table(release, SOFTWARE, occupations_file)) is not None:
        entries += software_entries(software)
    return assemble(entries, groups, "soc", CREDIT)


def software_skills(source: StrPath, encoding: str | None = None) -> list[str] | None:
    """The products in O*NET's database, or in its one file of them. Another file gives None."""
    path = locate(source)
    if is_release(path):
        table = find_table(Release(path, encoding), SOFTWARE)
        if table is None:
            raise UserError(f"{path} has no file {either(SOFTWARE)} of O*NET's.")
    elif table_name(path) in map(str.casefold, SOFTWARE):
        table = whole_table(path, [CODE], encoding)
    else:
        return None
    return [product for _, product in coded_cells(table, PRODUCT)]
