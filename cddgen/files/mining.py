"""The text formats of two data-mining tools: Weka's ARFF, and SPMF's transactions."""

import csv
import re
from collections.abc import Iterator

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.grid import Grid

LOOKS_LIKE_ARFF = re.compile(r"(%[^\r\n]*[\r\n]|\s)*+@relation\s", re.IGNORECASE)
LOOKS_LIKE_SPMF = re.compile(
    r"([#%][^\r\n]*[\r\n]|\s)*+(@CONVERTED_FROM_|@ITEM=|(\d+ )++-1\s|(\d+ )*+\d+:\d+:\d+ \d)"
)
ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""", re.IGNORECASE)
ITEM_NAME = re.compile(r"@ITEM=(\d+)=(.*)")


def read_arff(name: str, lines: Iterator[str]) -> pd.DataFrame:
    """SciPy's reader cannot serve: it refuses text attributes, and values that are not ASCII."""
    content = (text for line in lines if (text := line.strip()) and not text.startswith("%"))
    columns = []
    for line in content:
        if line.lower().startswith("@data"):
            break
        if attribute := ATTRIBUTE.match(line):
            columns.append(attribute[1].strip("'\""))
    rows: list[list[str]] = []
    for line in content:
        if line.startswith("{"):
            raise UserError(f"Sparse ARFF is not read. Save {name} as dense ARFF or as CSV.")
        quote = "'" if re.search(r"(^|,)\s*'", line) else '"'
        (row,) = csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True)
        if len(row) != len(columns):
            raise UserError(
                f"Data row {len(rows) + 1} of {name} has {len(row)} values, "
                f"but there are {len(columns)} attributes."
            )
        rows.append(["" if cell.strip() == "?" else cell for cell in row])
    return pd.DataFrame(rows, columns=columns, dtype=str)


def read_spmf(name: str, lines: Iterator[str]) -> Grid:
    """One basket a line. A number stands for the name that an `@ITEM` line gives it."""
    names: dict[str, str] = {}

    def baskets() -> Iterator[list[str]]:
        for line in map(str.strip, lines):
            if item := ITEM_NAME.match(line):
                names[item[1]] = item[2]
            elif line and line[0] not in "@#%":
                numbers = line.split()
                if not all(map(str.isdigit, numbers)):
                    raise UserError(
                        f"SPMF's sequences and utilities are not read, only its plain "
                        f"transactions. {name} has the line {line[:60]!r}."
                    )
                yield [names.get(number, number) for number in numbers]

    return Grid.of(name, baskets(), " ")
