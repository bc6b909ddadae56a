"""A trained model of words: saving, loading, vectors and neighbours."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.text import writing
from cddgen.progress import progress_bar
from cddgen.records.sets import Sets
from cddgen.text.tokens import tokenize
from cddgen.top_k import top_k
from cddgen.training import store
from cddgen.words.methods import METHODS, Embed
from cddgen.words.presets import PRESETS
from cddgen.words.tables import Vectors, row_sums, rows_of, unit

if TYPE_CHECKING:
    import pandas as pd

KIND = "words"
TILE = 8192
TABLE_KEY, CHARACTER_MODEL_KEY = "table", "guesser"  # Their names in a saved model.


@dataclasses.dataclass(frozen=True)
class Model:
    """What `train` returns and `load` reads.

    Attributes:
        config: The resolved settings.
        words: The vocabulary.
        table: The vocabulary's vectors, as they are stored.
        character_arrays: The character model's, which are empty if the preset has none.
        rounds: How many times the character model was fitted.
        pretokenized: Whether strings are only split at spaces, as the training text was.
        source_digests: Of the training files, by which `write` avoids replacing them.
    """

    config: ConfigDict = dataclasses.field(repr=False)
    words: list[str] = dataclasses.field(repr=False)
    table: dict = dataclasses.field(repr=False)
    character_arrays: dict = dataclasses.field(repr=False)
    rounds: int
    pretokenized: bool = False
    source_digests: Sequence[str] = ()

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes the model to a folder. An earlier model is replaced only with `overwrite`."""
        description = {
            "config": self.config.to_dict(),
            "source_digests": self.source_digests,
            "rounds": self.rounds,
            "pretokenized": self.pretokenized,
            "words": self.words,
        }
        store.save(Path(path), KIND, description, self.arrays, overwrite=overwrite)

    @property
    def arrays(self) -> dict:
        """Every array of the model, under the names that it is saved with."""
        return {TABLE_KEY: self.table, CHARACTER_MODEL_KEY: self.character_arrays}

    @property
    def dimensions(self) -> int:
        return self.table["values"].shape[1]

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def knows(self, word: str) -> bool:
        return word in self._rows

    def word_vectors(self, words: Sequence[str]) -> Vectors:
        """Takes each string as one word, just as it is."""
        rows = np.array([self._rows.get(word, -1) for word in words], int)
        vectors = rows_of(self.table, rows)
        unseen = [word for word in words if not self.knows(word)]
        if unseen:
            vectors[rows < 0] = self._embed_unseen(unseen) if self._embed_unseen else 0
        return vectors

    @functools.cached_property
    def _embed_unseen(self) -> Embed | None:
        character_model = METHODS[self.config.method]
        if character_model is None:
            return None
        return character_model.embedder(self.config, self.words, self.table, self.character_arrays)

    def vectors(self, strings: Iterable[str] | None = None) -> Vectors:
        """A row for each string, or for each of `words`. A phrase gets the mean of its words'."""
        if strings is None:
            return rows_of(self.table, np.arange(len(self.words)))
        if isinstance(strings, str):
            strings = [strings]
        phrases = list(map(self._words_of, strings))
        vectors = np.empty((len(phrases), self.dimensions), np.float32)
        for first in range(0, len(phrases), TILE):
            vectors[first : first + TILE] = self._means(phrases[first : first + TILE])
        return vectors

    def _words_of(self, text: str) -> list[str]:
        if not isinstance(text, str):
            raise UserError(f"Only strings have vectors, not {text!r:.60}.")
        words = text.split() if self.pretokenized else tokenize(text)
        whole = " ".join(words)  # Given vectors may have a row for a phrase.
        return [whole] if self.knows(whole) else words

    def _means(self, phrases: list[list[str]]) -> Vectors:
        bags, distinct = Sets.numbering(phrases)
        vectors = self.word_vectors(distinct)
        if (bags.sizes == 1).all():  # Single words need no SciPy, and start sooner without it.
            return vectors[bags.ids]
        sizes = np.maximum(bags.sizes, 1).astype(np.float32)
        return row_sums({"values": vectors}, bags) / sizes[:, None]

    @functools.cached_property
    def _directions(self) -> Vectors:
        return unit(self.table["values"].astype(np.float32, copy=False))

    def similar(self, string: str, top: int = 10) -> pd.DataFrame:
        """The vocabulary's nearest other words by cosine, in columns `word` and `similarity`."""
        import pandas as pd

        if top < 1:
            raise UserError(f"Ask for one word or more, not {top}.")
        query = unit(self.vectors([string]))[0]
        if not query.any():
            raise UserError(f"{string!r:.60} has no word that this model has a vector for.")
        cosines = self._directions @ query
        own_row = self._rows.get(" ".join(self._words_of(string)), -1)
        best, _ = top_k(cosines, top + 1)
        best = best[best != own_row][:top]
        similarity = cosines[best].astype(float).round(4)
        return pd.DataFrame({"word": [self.words[n] for n in best], "similarity": similarity})

    def write(
        self,
        path: StrPath | None,
        strings: Sequence[str] | None = None,
        *,
        overwrite: bool = False,
        progress: bool = False,
    ) -> None:
        """Writes `vectors` in word2vec's text format, to standard output if `path` is None."""
        from cddgen.words import word2vec

        out = None if path is None else Path(path)
        names = self.words if strings is None else strings
        store.require_writable(out, (), self.source_digests, overwrite)
        embed = self.word_vectors if strings is None else self.vectors
        with writing(out) as stream:
            word2vec.write_header(stream, len(names), self.dimensions)
            for first in progress_bar(range(0, len(names), TILE), delay=2, shown=progress):
                part = names[first : first + TILE]
                word2vec.write_rows(stream, part, embed(part))


def load(path: StrPath) -> Model:
    """Reads a saved model of words."""
    with store.opened(Path(path), KIND) as (about, arrays):
        config = PRESETS.migrated(about["config"], about["format_version"])
        return Model(
            config=config,
            words=about["words"],
            table=arrays[TABLE_KEY],
            character_arrays=arrays.get(CHARACTER_MODEL_KEY, {}),
            rounds=about["rounds"],
            pretokenized=about.get("pretokenized", False),  # Format version 1 lacks it.
            source_digests=about["source_digests"],
        )


def as_model(given: Model | StrPath | None) -> Model | None:
    """Loads a path. A model, or None, is returned as it is."""
    return given if given is None or isinstance(given, Model) else load(given)
