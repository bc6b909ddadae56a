"""Converts codes from one version of a taxonomy to another."""

import collections
from collections.abc import Iterator

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import Table, table_parts, texts, whole_table, with_columns


def read_crosswalk(
    crosswalk: Table, source: str | None, target: str | None, encoding: str | None
) -> dict[str, list[str]]:
    table = whole_table(crosswalk, [name for name in (source, target) if name], encoding)
    coded = [name for name in table.columns if "code" in folded(name)]
    coded = coded if len(coded) > 1 else list(table.columns)
    others = [name for name in coded if folded(name) not in map(folded, (source, target))]
    if not (source and target) and len(others) != (not source) + (not target):
        raise UserError(f"Choose the crosswalk's columns with --from and --to, among {coded}.")
    source, target = source or others[0], target or others[-1]
    exact, by_soc = collections.defaultdict(list), collections.defaultdict(list)
    for old, new in zip(texts(table, source), texts(table, target), strict=True):
        if tidy(old) and tidy(new):
            exact[tidy(old)].append(tidy(new))
            by_soc[tidy(old).partition(".")[0] if tidy(old)[7:8] == "." else tidy(old)].append(
                tidy(new)
            )
    return {old: list(dict.fromkeys(new)) for old, new in (by_soc | exact).items()}


def converted_parts(
    data: Table,
    column: str,
    crosswalk: Table,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Iterator[pd.DataFrame]:
    """The rows of `convert`, a part at a time."""
    leads_to = read_crosswalk(crosswalk, source, target, encoding)
    for part in table_parts(data, [column], encoding):
        codes = [leads_to.get(tidy(code), []) for code in texts(part, column)]
        added = {
            "converted_codes": pd.Series([";".join(own) for own in codes], dtype=str),
            "converted_count": pd.Series(list(map(len, codes)), dtype=int),
        }
        yield with_columns(part, pd.DataFrame(added))


def convert(
    data: Table,
    column: str,
    crosswalk: Table,
    *,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Adds `converted_codes`, joined by ";", and `converted_count`: 0 for a code with no match.

    Args:
        data: A file or a DataFrame.
        column: Its column of codes. A six-digit SOC code matches all the O*NET codes under it.
        crosswalk: A table with a row for each pair of an old and a new code.
        source: Its column of old codes. Unless set, the first whose name has "code".
        target: Its column of new codes. Unless set, the other one.
        encoding: That of the text files, if not UTF-8, UTF-16 or Windows-1252.
    """
    parts = converted_parts(data, column, crosswalk, source, target, encoding)
    return pd.concat(parts, ignore_index=not isinstance(data, pd.DataFrame))
