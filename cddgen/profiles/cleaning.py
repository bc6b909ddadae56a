"""From raw profiles to a profession and a set of skills each."""

import collections
import dataclasses
import logging
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from cddgen.errors import UserError, unknown
from cddgen.files.atomic import StrPath
from cddgen.files.passthrough import Table, is_path, with_columns
from cddgen.files.table_writer import write_tables
from cddgen.profiles import fields, sources
from cddgen.profiles.dictionary import Dictionary, read_dictionary
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.mapping import COLUMNS, Edits, mapping_beside, read_mapping, write_mapping
from cddgen.profiles.names import JOINER
from cddgen.profiles.optional_models import Titles, Words, title_model, word_model
from cddgen.profiles.professions import Professions, as_professions
from cddgen.profiles.rows import RowReader, by_the_papers_rule, with_at_least
from cddgen.profiles.settings import CleaningSettings, PaperSettings, with_changes
from cddgen.progress import progress_bar
from cddgen.training.store import require_writable

PRESETS = ("default", "paper")
log = logging.getLogger("cddgen")


@dataclasses.dataclass(frozen=True)
class Cleaned:
    """What `clean` returns.

    Attributes:
        table: The input's columns, then `profession`, `skills` and `profession_confidence`.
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
    profiles: sources.Profiles,
    *,
    title: str | Sequence[str],
    skills: str | Sequence[str],
    text: str | Sequence[str] = (),
    titles: Titles = None,
    words: Words = None,
    mapping: Table | None = None,
    dictionary: Dictionary | None = None,
    word_lists: StrPath | None = None,
    min_skills: int = 0,
    preset: str = "default",
    settings: Mapping[str, object] | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: bool = False,
) -> Cleaned:
    """Gives every profile a profession and a set of skills.

    Args:
        profiles: A table, JSON, a folder of JSON files, a DataFrame or a list of dicts. "-"
            is standard input.
        title: The title's column, or its path such as "basics.label" or "work.0.position".
            Of several, the first that has a value counts.
        skills: The columns or paths of the skills, as lists or as prose.
        text: Columns or paths of other prose to find skills in.
        titles: A model of titles, for which a row's skills settle a doubtful title. Without one,
            plain variants of a title are merged.
        words: A model of words, which helps to tell a typo from another word.
        mapping: An earlier mapping, or any table of `from` and `to`. Its rows win.
        dictionary: More skills to find in prose: a list, a file of one a line, or O*NET.
        word_lists: A folder of word lists that replace the shipped ones, or add to them.
        min_skills: Leave out the rows with fewer skills. By default, every row is kept.
        preset: `default`, or `paper` for the CorrGAN paper's rule, which drops rows.
        settings: Changes to the preset's settings, by name.
        out: A file for the table. The mapping goes beside it, as NAME.mapping.csv.
        overwrite: Replace an input that `out` names.
        encoding: That of the text files, if not UTF-8, UTF-16 or Windows-1252.
        sheet: The workbook's sheet to read, if several hold data.
        progress: Show progress on standard error.
    """
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    title, skills, text = as_paths(title), as_paths(skills), as_paths(text)
    if not (title and skills):
        raise UserError("Name the column or path of the title, and that of the skills.")
    if min_skills < 0:
        raise UserError(f"The fewest skills must be 0 or more, not {min_skills}.")
    is_paper = preset == "paper"
    if is_paper and any(own is not None for own in (words, mapping, dictionary, word_lists, *text)):
        raise UserError("The preset 'paper' takes no text, words, mapping, dictionary or lists.")
    paper_settings = with_changes(PaperSettings(), settings if is_paper else None)
    own_settings = with_changes(CleaningSettings(), None if is_paper else settings)
    require_writable(Path(out) if out else None, [profiles, mapping, dictionary], (), overwrite)
    lexicon = Lexicon(word_lists, own_settings.shortest_plural)
    edits = read_mapping(mapping, encoding)
    model = title_model(titles)

    table = sources.read_profiles(profiles, [*title, *skills, *text], encoding, sheet)
    raw_titles = fields.first_titles(table, title, lexicon)
    cells = fields.skill_cells(table, skills, lexicon)
    if is_paper:
        rows, merges = [by_the_papers_rule(cell, paper_settings) for cell in cells], []
    else:
        reader = RowReader(
            cells,
            edits=edits.skill,
            dictionary=read_dictionary(dictionary, encoding),
            word_model=word_model(words),
            lexicon=lexicon,
            settings=own_settings,
            encoder=model.encoder if model else None,
        )
        pairs = list(zip(cells, fields.prose_cells(table, text), strict=True))
        rows = [reader.read(*pair) for pair in progress_bar(pairs, delay=2, shown=progress)]
        merges = reader.mapping_rows()
    rows = [with_at_least(min_skills, row) for row in rows]
    if is_paper and titles is None:
        professions = Professions(raw_titles, [math.nan] * len(table), merges=[])
    else:
        held = [", ".join(row.skills) for row in rows]
        professions = as_professions(raw_titles, held, edits.title, model, lexicon, own_settings)

    added = pd.DataFrame(
        {
            "profession": pd.Series(professions.names, dtype=str),
            "skills": pd.Series([JOINER.join(row.skills) for row in rows], dtype=str),
            "profession_confidence": pd.Series(professions.confidences, dtype=float),
        }
    )
    cleaned = Cleaned(
        table=with_columns(sources.with_member_columns(table), added)[
            [row.is_kept for row in rows]
        ],
        mapping=pd.DataFrame(merges + professions.merges, columns=COLUMNS),
        outcomes=pd.Series([row.outcome for row in rows], table.index, str),
    )
    untitled = professions.names.count("")
    log.info(f"Read {len(table):,} profiles; {untitled:,} have no profession.")
    for outcome, count in cleaned.summary.items():
        log.info(f"{count:>11,} {outcome}")
    if (cleaned.table["skills"] == "").any():
        log.info("A generator would learn the empty rows too. --min-skills 1 leaves them out.")
    if out is not None:
        write_tables([cleaned.table], Path(out))
        if not is_paper and Path(out).is_file():
            write_merges(cleaned.mapping, mapping_beside(Path(out)), mapping, edits)
    return cleaned


def as_paths(paths: str | Sequence[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else list(paths)


def write_merges(merges: pd.DataFrame, path: Path, given: Table | None, edits: Edits) -> None:
    """If the user's own mapping lies at `path` and lacks no merge, it stays as they wrote it."""
    is_given = is_path(given) and path.exists() and path.samefile(str(given))
    if not (is_given and read_mapping(merges) == edits):
        write_mapping(merges, path)
        log.info("The merges are in %s. Edit it, and pass it back with --mapping.", path)
