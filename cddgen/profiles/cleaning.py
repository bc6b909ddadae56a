"""From raw profiles to a profession and a set of skills each."""

from __future__ import annotations

import collections
import dataclasses
import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cddgen.errors import UserError, unknown
from cddgen.files.atomic import StrPath
from cddgen.files.cells import tidy
from cddgen.files.passthrough import Table, is_path, with_columns
from cddgen.files.table_writer import write_tables
from cddgen.profiles import fields
from cddgen.profiles.dictionary import Dictionary, read_dictionary
from cddgen.profiles.mapping import COLUMNS, Edits, mapping_beside, read_mapping, write_mapping
from cddgen.profiles.optional_models import Titles, Words
from cddgen.profiles.professions import as_professions
from cddgen.profiles.rows import DROPPED_EMPTY, DROPPED_LONG, RowReader, as_published
from cddgen.profiles.skills import JOINER
from cddgen.progress import progress_bar
from cddgen.training.store import require_writable

PRESETS = ("default", "paper")
log = logging.getLogger("cddgen")


@dataclasses.dataclass(frozen=True)
class Cleaned:
    """What `clean` returns.

    Attributes:
        table: The input's columns, then `profession` and `skills`.
        mapping: Every merge. It can be edited and given to `clean` and `suggest`.
        outcomes: What became of each input row.
    """

    table: pd.DataFrame
    mapping: pd.DataFrame
    outcomes: pd.Series

    @property
    def summary(self) -> dict[str, int]:
        """How many rows had each outcome. They add up to the rows that were read."""
        return dict(collections.Counter(self.outcomes).most_common())


def clean(
    profiles: fields.Profiles,
    *,
    title: str,
    skills: str,
    text: str | Sequence[str] = (),
    titles: Titles = None,
    words: Words = None,
    mapping: Table | None = None,
    dictionary: Dictionary | None = None,
    preset: str = "default",
    out: StrPath | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
    progress: bool = False,
) -> Cleaned:
    """Gives every profile a profession and a set of skills.

    Args:
        profiles: A table, JSON, a folder of JSON files, a DataFrame or a list of dicts.
        title: The title's column, or its path such as "basics.label" or "work.0.position".
        skills: The column or path of the skills, as a list or as prose.
        text: Columns or paths of other prose to find skills in.
        titles: A model of titles. Without one, plain variants of a title are merged.
        words: A model of words, which helps to tell a typo from another word.
        mapping: An earlier mapping, or any table of `from` and `to`. Its rows win.
        dictionary: More skills to find in prose: a list, a file of one a line, or O*NET.
        preset: `default`, or `paper` for the CorrGAN paper's rule, which drops rows.
        out: A file for the table. The mapping goes beside it, as NAME.mapping.csv.
        overwrite: Replace an input that `out` names.
        encoding: That of the text files, if not UTF-8, UTF-16 or Windows-1252.
        progress: Show progress on standard error.
    """
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    paths = [text] if isinstance(text, str) else list(text)
    if preset == "paper" and any(aid is not None for aid in (words, mapping, dictionary, *paths)):
        raise UserError("The preset 'paper' takes no text, words, mapping or dictionary.")
    require_writable(Path(out) if out else None, [profiles, mapping, dictionary], (), overwrite)
    edits, given = read_mapping(mapping, encoding), read_dictionary(dictionary, encoding)
    table = fields.read_profiles(profiles, [title, skills, *paths], encoding)
    named = [tidy(own[0]) if own else "" for own in fields.field(table, title)]
    listed = ["\n".join(own) for own in fields.field(table, skills)]
    if preset == "paper":
        found, outcomes, rows = *zip(*map(as_published, listed), strict=True), []
    else:
        others = [fields.field(table, path) for path in paths]
        prose = ["\n".join(part for own in others for part in own[n]) for n in range(len(table))]
        reader = RowReader(listed, edits, given, words)
        pairs = progress_bar(
            zip(listed, prose, strict=True), total=len(table), delay=2, shown=progress
        )
        found, outcomes = zip(*(reader.read(*pair) for pair in pairs), strict=True)
        rows = reader.mapping_rows()
    if preset == "default" or titles is not None:
        named, title_rows = as_professions(named, edits, titles)
        rows += title_rows
    added = pd.DataFrame({"profession": named, "skills": map(JOINER.join, found)}, dtype=str)
    outcome = pd.Series(outcomes, table.index, str)
    kept = ~outcome.isin([DROPPED_EMPTY, DROPPED_LONG]).to_numpy()
    cleaned = Cleaned(
        with_columns(table, added)[kept], pd.DataFrame(rows, columns=COLUMNS), outcome
    )
    log.info("Read %s profiles; %s have no title.", f"{len(table):,}", f"{named.count(''):,}")
    for what, count in cleaned.summary.items():
        log.info(f"{count:>11,} {what}")
    if out is not None:
        write(cleaned, Path(out), mapping, edits, preset)
    return cleaned


def write(cleaned: Cleaned, out: Path, passed: Table | None, edits: Edits, preset: str) -> None:
    write_tables([fields.as_cells(cleaned.table)], out)
    path = mapping_beside(out)
    is_passed = is_path(passed) and path.exists() and path.samefile(str(passed))
    if (
        preset == "default"
        and out.is_file()
        and not (is_passed and read_mapping(cleaned.mapping) == edits)
    ):
        write_mapping(cleaned.mapping, path)
        log.info("The merges are in %s. Edit it, and pass it back with --mapping.", path)
