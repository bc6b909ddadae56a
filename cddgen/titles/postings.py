"""Job postings without codes: their titles and descriptions."""

import logging
from typing import NamedTuple

from cddgen.errors import UserError
from cddgen.files.passthrough import Table, texts
from cddgen.titles.tables import columns_like, side_table

log = logging.getLogger("cddgen")


class Postings(NamedTuple):
    titles: list[str]
    descriptions: list[str]


def read_postings(source: Table | None, encoding: str | None = None) -> Postings:
    """The descriptions may be missing. A column such as "Job title" serves for `title`."""
    if source is None:
        return Postings([], [])
    table = side_table(source, ["title", "description"], encoding)
    names = list(table.columns)
    titles = columns_like(names, exactly=["title"], containing="title")
    descriptions = columns_like(names, exactly=["description"], containing="description")
    if len(titles) != 1 or len(descriptions) > 1:
        raise UserError(
            "The postings need one column named 'title', and may have one named 'description'. "
            f"Rename the right ones among {names}."
        )
    read = " and ".join(map(repr, titles + descriptions))
    log.info("Read %s of %s postings.", read, f"{len(table):,}")
    if not descriptions:
        return Postings(texts(table, titles[0]), [""] * len(table))
    return Postings(texts(table, titles[0]), texts(table, descriptions[0]))
