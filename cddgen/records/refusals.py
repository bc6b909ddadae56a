"""Shows how an unclear file would be read in each way, with the flags for each."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.grid import TOP_ROWS, Grid
from cddgen.files.separators import FREELY_MIXED, mixing
from cddgen.records import baskets
from cddgen.records.opening import Source, finished, read_source, table_in
from cddgen.records.options import ReadOptions
from cddgen.records.proposals import proposals

SHOWN_READINGS = 6


def top_of(source: Source) -> Source:
    """The first rows of a source that has been read, to be read again."""
    if isinstance(source, pd.DataFrame):
        return source.head(TOP_ROWS)
    return dataclasses.replace(source, rows=iter(source.top))


def possible_readings(source: Source, options: ReadOptions) -> Iterator[ReadOptions]:
    if isinstance(source, Grid) and options.items is None and not options.other_columns:
        if not baskets.has_header(source.top):
            options = options.but(header=False)
        if mixing(source.top) >= FREELY_MIXED and not options.header:
            yield options.but(layout="baskets", header=True)
    options = options.but(layout=None)
    with contextlib.suppress(UserError):
        yield from proposals(table_in(top_of(source), options), options)


def shown_readings(
    source: Source, choices: Sequence[ReadOptions], options: ReadOptions
) -> list[str]:
    """How the first rows would be read in each way that works, with the flags for it."""
    is_about_separator = any(choice.separator != options.separator for choice in choices)
    if not choices or (len(choices) == 1 and not is_about_separator):
        choices = [*possible_readings(source, options), *choices]
    lines = []
    for flags, choice in {choice.as_flags(): choice for choice in choices}.items():
        top = top_of(source)
        if isinstance(top, Grid) and choice.layout == "baskets" and choice.separator:
            texts = ((top.delimiter or ",").join(row) for row in top.top)
            top = Grid.of(
                top.name, (text.split(choice.separator) for text in texts), choice.separator
            )
        with contextlib.suppress(UserError):
            shown = finished(read_source(top, choice), choice).shown()
            lines.append("\n    ".join([f"With {flags}", *shown]))
    if not lines and isinstance(source, Grid) and options.items is None:
        return ["If each line is a basket and there is no header, give --layout baskets."]
    return lines[:SHOWN_READINGS]
