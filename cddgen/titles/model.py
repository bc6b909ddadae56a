"""A trained normalizer of job titles: saving, loading and coding."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.passthrough import Table, is_path, table_parts, texts, with_columns
from cddgen.progress import progress_bar
from cddgen.text.encoder.model import Encoder
from cddgen.text.word_lists import WordLists
from cddgen.titles.classifier.ranker import ClassifierRanker
from cddgen.titles.classifier.version_2 import Version2Ranker
from cddgen.titles.classifier.vocabulary import Vocabulary
from cddgen.titles.coding import Coder
from cddgen.titles.corrections import read_corrections
from cddgen.titles.mimicking.ranker import NearestCategoryRanker, character_network
from cddgen.titles.parsing import LIST_NAMES, TitleParser, title_lists
from cddgen.titles.presets import PRESETS
from cddgen.titles.ranking import ContextRanker, Ranker
from cddgen.titles.taxonomy.taxonomy import Occupations
from cddgen.titles.teacher.answering import Teacher
from cddgen.training import store

KIND = "titles"
LONGEST_CONTEXT = 2000
type Titles = Table | Iterable[str]


@dataclasses.dataclass(frozen=True)
class Model:
    """What `train` returns and `load` reads.

    Attributes:
        config: The resolved settings.
        occupations: The taxonomy's codes, names, groups and credit.
        arrays: What the method ranks with.
        strings: The terms and bigrams that the classifier has a vector for.
        word_lists: Those by which the classifier parses a title.
        vocabulary: The classifier's words, apart from their vectors.
        encoder: The pretrained teacher, if there is one. It is saved with the model.
        corrections: The code of each corrected title, which is empty for no code.
        source_digests: Of the training files, so that no output replaces one.
    """

    config: ConfigDict = dataclasses.field(repr=False)
    occupations: Occupations = dataclasses.field(repr=False)
    arrays: dict = dataclasses.field(repr=False)
    strings: list[str] = dataclasses.field(default_factory=list, repr=False)
    word_lists: WordLists = dataclasses.field(default_factory=lambda: WordLists({}), repr=False)
    corrections: dict[str, str] = dataclasses.field(default_factory=dict, repr=False)
    source_digests: Sequence[str] = ()
    vocabulary: Vocabulary | None = dataclasses.field(default=None, repr=False)
    encoder: Encoder | None = None

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes the model to a folder. An earlier model is replaced only with `overwrite`."""
        description = {
            "config": self.config.to_dict(),
            "source_digests": self.source_digests,
            "occupations": vars(self.occupations),
            "corrections": self.corrections,
            "word_lists": self.word_lists.lines,
            "strings": self.strings,
            "vocabulary": self.vocabulary and vars(self.vocabulary),
            "encoder": self.encoder and self.encoder.about,
        }
        arrays = self.arrays | ({"encoder": self.encoder.arrays} if self.encoder else {})
        store.save(Path(path), KIND, description, arrays, overwrite=overwrite)

    @functools.cached_property
    def ranker(self) -> Ranker:
        if self.vocabulary:
            parser = TitleParser(self.word_lists, self.vocabulary.own_words)
            teacher = Teacher(self.encoder, self.arrays["teacher"]) if self.encoder else None
            return ClassifierRanker(
                self.config, parser, self.vocabulary, self.strings, self.arrays, teacher
            )
        if self.config.method == "classifier":
            parser = TitleParser(self.word_lists)
            return Version2Ranker(self.config, parser, self.strings, self.arrays)
        network = character_network(self.config, self.arrays["guesser"])
        return NearestCategoryRanker(self.config, network, self.arrays["categories"])

    @property
    def reads_context(self) -> bool:
        return isinstance(self.ranker, ContextRanker)

    def normalize(
        self,
        data: Titles,
        column: str = "title",
        *,
        context: str | Sequence[str] = (),
        top: int = 1,
        level: str | None = None,
        min_confidence: float = 0.0,
        corrections: Table | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        progress: bool = False,
    ) -> pd.DataFrame:
        """Returns every row and column, then `code_1`, `occupation_1`, `confidence_1` and so on.

        Args:
            data: A file, "-" for standard input, a DataFrame or a list of titles.
            column: The column of titles.
            context: Columns that settle a doubtful title, such as a sector or skills.
            top: How many codes to give for each.
            level: Give broader groups. O*NET has `detailed`, `broad`, `minor` and `major`, ESCO
                has `unit`, `minor`, `submajor` and `major`, and an own taxonomy has `group`.
            min_confidence: Leave a row without codes if its first has less confidence.
            corrections: A table of `title` and `code`. It wins over the model and its own.
            sheet: The sheet of `data`, if it is a workbook with several.
            encoding: That of the text files, if not UTF-8, UTF-16 or Windows-1252.
            progress: Show progress on standard error.
        """
        parts = self.batches(
            data,
            column,
            context=context,
            top=top,
            level=level,
            min_confidence=min_confidence,
            corrections=corrections,
            sheet=sheet,
            encoding=encoding,
            progress=progress,
        )
        return pd.concat(parts, ignore_index=not isinstance(data, pd.DataFrame | pd.Series))

    def batches(
        self,
        data: Titles,
        column: str = "title",
        *,
        context: str | Sequence[str] = (),
        top: int = 1,
        level: str | None = None,
        min_confidence: float = 0.0,
        corrections: Table | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        progress: bool = False,
    ) -> Iterator[pd.DataFrame]:
        """The rows of `normalize`, a batch at a time. A CSV file takes constant memory."""
        if top < 1:
            raise UserError(f"Ask for one code or more, not {top}.")
        if not 0 <= min_confidence <= 1:
            raise UserError(f"The least confidence must be from 0 to 1, not {min_confidence}.")
        context = [context] if isinstance(context, str) else list(context)
        if context and not self.reads_context:
            raise UserError("This model cannot use --context. Train one with the default preset.")
        corrected = self.corrections | read_corrections(corrections, self.occupations, encoding)
        coder = Coder(
            self.config,
            self.ranker,
            self.occupations,
            top=top,
            level=level,
            min_confidence=min_confidence,
            corrections=corrected,
        )
        with progress_bar(unit=" rows", unit_scale=True, delay=2, shown=progress) as bar:
            for part in table_parts(as_table(data, column), [column, *context], encoding, sheet):
                for first in range(0, max(len(part), 1), coder.batch_rows):
                    rows = part.iloc[first : first + coder.batch_rows]
                    cells = zip(*(texts(rows, name) for name in context), strict=True)
                    contexts = list(map(joined_context, cells)) if context else None
                    yield with_columns(rows, coder.columns(texts(rows, column), contexts))
                    bar.update(len(rows))


def joined_context(cells: Sequence[str]) -> str:
    """Each column is cut on its own, so that a long description does not crowd out the skills."""
    return "\n".join(cell[:LONGEST_CONTEXT] for cell in cells)


def as_table(data: Any, column: str) -> Table:
    if is_path(data) or isinstance(data, pd.DataFrame):
        return data
    titles = data if isinstance(data, pd.Series) else pd.Series(list(data), dtype=object)
    return titles.to_frame(column)


def lists_of_version_1() -> WordLists:
    """Version 1 stored no word lists. Its own were those that are shipped, as a test checks."""
    return title_lists(names=LIST_NAMES)


def load(path: StrPath) -> Model:
    """Reads a saved model of titles."""
    with store.opened(Path(path), KIND) as (about, arrays):
        version = about["format_version"]
        encoder = Encoder(about["encoder"], arrays.pop("encoder")) if "encoder" in arrays else None
        return Model(
            config=PRESETS.migrated(about["config"], version),
            occupations=Occupations(**about["occupations"]),
            arrays=arrays,
            strings=about["strings"],
            word_lists=lists_of_version_1() if version == 1 else WordLists(about["word_lists"]),
            corrections=about["corrections"],
            source_digests=about["source_digests"],
            vocabulary=Vocabulary(**about["vocabulary"]) if about.get("vocabulary") else None,
            encoder=encoder,
        )
