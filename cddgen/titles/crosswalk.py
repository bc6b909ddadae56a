"""Converts codes from one taxonomy, or one version of it, to another."""

import collections
import logging
import re
from collections.abc import Iterable, Iterator, Sequence, Set

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.cells import folded, tidy
from cddgen.files.passthrough import Table, table_parts, texts, with_columns
from cddgen.titles.tables import columns_like, side_table
from cddgen.titles.taxonomy.soc import SocCode, soc_code

WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:\.0)?")
SHOWN_CODES = 5
log = logging.getLogger("cddgen")


def loose_form(code: str) -> str:
    """Without what a spreadsheet changes: leading zeros, a trailing ".0", and letter case."""
    number = WHOLE_NUMBER.fullmatch(code)
    return number[1] if number else code.casefold()


class Crosswalk:
    """The new codes of each old one, however that is written."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._new_codes: dict[str, list[str]] = collections.defaultdict(list)
        for old, new in dict.fromkeys(pairs):
            self._new_codes[old].append(new)
        # Each of these leads to the old codes as the crosswalk writes them.
        self._by_soc: dict[SocCode, list[str]] = collections.defaultdict(list)
        self._by_six_digits: dict[str, list[str]] = collections.defaultdict(list)
        self._by_loose_form: dict[str, list[str]] = collections.defaultdict(list)
        for old in self._new_codes:
            self._by_loose_form[loose_form(old)].append(old)
            if soc := soc_code(old):
                self._by_soc[soc].append(old)
                self._by_six_digits[soc.detailed].append(old)

    def _soc_matches(self, soc: SocCode) -> list[str]:
        """Failing itself, six digits match the O*NET codes under them, and those the six digits."""
        if soc in self._by_soc:
            return self._by_soc[soc]
        if soc.suffix is None:
            return self._by_six_digits.get(soc.detailed, [])
        return self._by_soc.get(SocCode(soc.detailed, None), [])

    def _matches(self, code: str) -> list[str]:
        """The old codes that `code` stands for, by the closest way that finds any."""
        if code in self._new_codes:
            return [code]
        if (soc := soc_code(code)) and (matches := self._soc_matches(soc)):
            return matches
        alike = self._by_loose_form.get(loose_form(code), [])
        return alike if len(alike) == 1 else []  # ISCO has both 011 and 11: 11.0 could be either.

    def new_codes(self, code: str) -> list[str]:
        found = (new for old in self._matches(code) for new in self._new_codes[old])
        return list(dict.fromkeys(found))


def code_columns(names: Sequence[str], source: str | None, target: str | None) -> tuple[str, str]:
    """The columns of old and new codes. Those not named must be the only ones left to choose."""
    candidates = columns_like(names, containing="code")
    if len(candidates) < 2:
        candidates = list(names)
    named = [folded(name) for name in (source, target) if name]
    left = [name for name in candidates if folded(name) not in named]
    if len(named) < 2 and len(named) + len(left) != 2:
        raise UserError(f"Choose the crosswalk's columns with --from and --to, among {[*names]}.")
    return source or left[0], target or left[-1]


def read_crosswalk(table: pd.DataFrame, source: str, target: str) -> Crosswalk:
    old_codes, new_codes = map(tidy, texts(table, source)), map(tidy, texts(table, target))
    return Crosswalk(
        (old, new) for old, new in zip(old_codes, new_codes, strict=True) if old and new
    )


def require_direction(codes: Set[str], table: pd.DataFrame, source: str, target: str) -> None:
    """Refuses a guess at the old codes' column, if only the other one holds any of the `codes`."""
    forwards = read_crosswalk(table, source, target)
    backwards = read_crosswalk(table, target, source)
    if not any(map(forwards.new_codes, codes)) and any(map(backwards.new_codes, codes)):
        raise UserError(
            f"These codes are in the crosswalk's column {target!r}, and not in {source!r}. "
            f"Say which way to convert, with --from {target!r} or --from {source!r}."
        )


def report(rows: int, empty: int, unmatched: int, examples: Sequence[str], source: str) -> None:
    """A warning reaches a Python caller too, who sees no lesser message unless asked."""
    message = f"{unmatched:,} of {rows:,} rows found nothing in the crosswalk's column {source!r}"
    message += f", with codes such as {', '.join(map(repr, examples))}." if unmatched else "."
    if empty:
        message += f" Another {empty:,} had no code."
    if unmatched and unmatched + empty == rows:
        message += " If the old codes are in another column, name it with --from."
    log.log(logging.WARNING if unmatched else logging.INFO, message)


def converted_parts(
    data: Table,
    column: str,
    crosswalk: Table,
    *,
    source: str | None = None,
    target: str | None = None,
    sheet: str | None = None,
    crosswalk_sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[pd.DataFrame]:
    """The rows of `convert`, a part at a time."""
    named = [name for name in (source, target) if name]
    advice = "Choose one with --crosswalk-sheet."
    table = side_table(crosswalk, named, encoding, sheet=crosswalk_sheet, sheet_advice=advice)
    source, target = code_columns(list(table.columns), source, target)
    lookup = read_crosswalk(table, source, target)
    rows, empty, unmatched, examples = 0, 0, 0, list[str]()
    for part in table_parts(data, [column], encoding, sheet):
        codes = [tidy(cell) for cell in texts(part, column)]
        if not rows and not named:
            require_direction(set(codes), table, source, target)
        found = {code: lookup.new_codes(code) for code in set(codes)}
        added = {
            "converted_codes": pd.Series([";".join(found[code]) for code in codes], dtype=str),
            "converted_count": pd.Series([len(found[code]) for code in codes], dtype=int),
        }
        missing = [code for code in codes if code and not found[code]]
        rows += len(codes)
        empty += codes.count("")
        unmatched += len(missing)
        examples = list(dict.fromkeys(examples + missing))[:SHOWN_CODES]
        yield with_columns(part, pd.DataFrame(added))
    report(rows, empty, unmatched, examples, source)


def convert(
    data: Table,
    column: str,
    crosswalk: Table,
    *,
    source: str | None = None,
    target: str | None = None,
    sheet: str | None = None,
    crosswalk_sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Adds `converted_codes`, joined by ";", and `converted_count`: 0 for a code with no match.

    Args:
        data: A file, "-" for standard input, or a DataFrame.
        column: Its column of codes. A SOC code may be written 29-1141.00, 29-1141 or 291141.
        crosswalk: A table with a row for each pair of an old and a new code.
        source: Its column of old codes. Unless set, the first whose name has "code".
        target: Its column of new codes. Unless set, the other one.
        sheet: The sheet of `data`, if it is a workbook with several.
        crosswalk_sheet: The same for the crosswalk.
        encoding: That of the text files, if not UTF-8, UTF-16 or Windows-1252.
    """
    parts = converted_parts(
        data,
        column,
        crosswalk,
        source=source,
        target=target,
        sheet=sheet,
        crosswalk_sheet=crosswalk_sheet,
        encoding=encoding,
    )
    return pd.concat(parts, ignore_index=not isinstance(data, pd.DataFrame))
