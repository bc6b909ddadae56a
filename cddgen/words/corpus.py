"""A corpus as word ids in a temporary file, so that its length costs no memory."""

import collections
import hashlib
import itertools
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from jaxtyping import Int

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.text import PIECE, stream_text
from cddgen.progress import progress_bar
from cddgen.records.sets import Sets
from cddgen.text.tokens import tokens_by_line

LINE_END = 0
# It holds a line end's place through the split at spaces. No word has it.
STAND_IN = "\x1f"
MOST_DISTINCT = 20_000_000
Text = StrPath | Iterable[str]


class Corpus:
    """Words are numbered as they first appear, after LINE_END."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ids: dict[str, int] = collections.defaultdict(itertools.count().__next__)
        self._hash = hashlib.sha256()
        self.counts, self.length = np.zeros(1, int), 0
        self.ids_of(["\n"])

    @property
    def words(self) -> list[str]:
        return list(self._ids)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def ids_of(self, words: list[str]) -> Int[np.ndarray, " words"]:
        ids = np.fromiter(map(self._ids.__getitem__, words), np.int32, len(words))
        if len(self._ids) > MOST_DISTINCT:
            raise UserError(f"The corpus has more than {MOST_DISTINCT:,} distinct words.")
        return ids

    def encode(self, text: str) -> Int[np.ndarray, " tokens"]:
        """Only the distinct pieces between spaces go through the tokenizer."""
        spaced = text.replace(STAND_IN, " ").replace("\n", f" {STAND_IN} ").encode(errors="replace")
        pieces = pc.ascii_split_whitespace(pa.array([spaced], pa.large_string()))
        coded = pc.dictionary_encode(pieces.flatten())
        ids = self.ids_of(tokens_by_line("\n".join([*coded.dictionary.to_pylist(), ""])))
        # Each piece's words are followed by a line end, which only the stand-in keeps.
        ends = ids == LINE_END
        by_piece = Sets.from_sizes(ids, np.diff(np.flatnonzero(ends), prepend=-1), len(self._ids))
        kept = ~ends | (by_piece.rows == coded.dictionary.index(STAND_IN).as_py())
        return by_piece.keep(kept).take(coded.indices.to_numpy()).ids

    def append(self, ids: Int[np.ndarray, " tokens"]) -> None:
        """Empty lines are left out, so that they change nothing."""
        after_end = not self.length or self.read([self.length - 1], 1).item() == LINE_END
        ends = np.concatenate([[after_end], ids == LINE_END])
        ids = ids[~(ends[1:] & ends[:-1])].astype("<i4")
        self._file.seek(0, os.SEEK_END)
        self._file.write(ids.data)
        self._hash.update(ids.data)
        counts = np.bincount(ids, minlength=len(self._ids))
        counts[: len(self.counts)] += self.counts
        self.counts, self.length = counts, self.length + len(ids)

    def read(self, starts: Iterable[int], length: int) -> Int[np.ndarray, "starts length"]:
        """What lies past the corpus's end reads as line ends."""
        starts = list(starts)
        stretches = np.full((len(starts), length), LINE_END, "<i4")
        for start, stretch in zip(starts, stretches, strict=True):
            self._file.seek(start * stretches.itemsize)
            self._file.readinto(stretch.data)
        return stretches


def whole_words(pieces: Iterator[str]) -> Iterator[str]:
    """Joins and cuts text again, at spaces. The next piece is decompressed meanwhile."""
    rest = ""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, pieces, None)
        while (piece := coming.result()) is not None:
            coming = reader.submit(next, pieces, None)
            text = rest + piece.replace("\r", "\n")
            cut = max(map(text.rfind, " \t\n")) + 1 or len(text) * (len(text) > PIECE)
            yield text[:cut]
            rest = text[cut:]
    yield rest + "\n"


def joined(lines: Iterable[str]) -> Iterator[str]:
    held, size = [], 0
    for line in lines:
        if not isinstance(line, str):
            raise UserError(f"A corpus is a path or lines of text, but one line is {line!r:.60}.")
        held.append(line)
        if (size := size + len(line) + 1) > PIECE:
            yield "\n".join([*held, ""])
            held, size = [], 0
    yield "\n".join(held)


def read_corpus(source: Text, encoding: str | None = None, progress: bool = False) -> Corpus:
    if isinstance(source, str | os.PathLike):
        pieces = stream_text(Path(source), encoding)
    else:
        pieces = joined(source)
    corpus = Corpus()
    with progress_bar(
        desc="reading", unit=" words", unit_scale=True, delay=2, shown=progress
    ) as bar:
        for text in whole_words(pieces):
            corpus.append(corpus.encode(text))
            bar.update(corpus.length - bar.n)
    return corpus
