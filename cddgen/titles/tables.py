"""Reads the tables that go with a command's main one, and finds columns by their names."""

import re
from collections.abc import Sequence

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded
from cddgen.files.excel import SeveralSheets
from cddgen.files.passthrough import Table, whole_table

BETWEEN_WORDS = re.compile(r"[\s_.-]")


def side_table(
    source: Table,
    wanted: Sequence[str],
    encoding: str | None,
    *,
    sheet: str | None = None,
    sheet_advice: str = "Save the right one as a file of its own.",
    may_be_empty: bool = False,
) -> pd.DataFrame:
    """--sheet belongs to the main table, so a workbook of several sheets gets other advice."""
    try:
        return whole_table(source, wanted, encoding, sheet, may_be_empty=may_be_empty)
    except SeveralSheets as error:
        raise UserError(f"{error.problem} {sheet_advice}") from None


def same_name(first: str, second: str) -> bool:
    """Letter case and what stands between words do not count."""
    return BETWEEN_WORDS.sub("", folded(first)) == BETWEEN_WORDS.sub("", folded(second))


def columns_like(
    names: Sequence[str], *, exactly: Sequence[str] = (), containing: str | None = None
) -> list[str]:
    """The column with the first of the `exactly` names, or else all that match a pattern."""
    for wanted in exactly:
        if found := [name for name in names if same_name(name, wanted)]:
            return found
    return [name for name in names if containing and re.search(containing, folded(name))]
