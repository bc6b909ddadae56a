"""A corpus as word ids in a temporary file, so that its length costs no memory."""

import collections
import hashlib
import itertools
import os
import re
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
GIVEN_TOKEN = re.compile(r"\S+|\n")
MOST_DISTINCT = 20_000_000
Text = StrPath | Iterable[str]


class Corpus:
    """Words are numbered as they first appear, after LINE_END.

    Text that is `pretokenized` is only split at spaces.
    """

    def __init__(self, pretokenized: bool = False) -> None:
        self._tokens_by_line = GIVEN_TOKEN.findall if pretokenized else tokens_by_line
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
        a_piece_a_line = "\n".join([*coded.dictionary.to_pylist(), ""])
        ids = self.ids_of(self._tokens_by_line(a_piece_a_line))

        # Each piece's words are followed by a line end, which only the stand-in keeps.
        is_end = ids == LINE_END
        piece_sizes = np.diff(np.flatnonzero(is_end), prepend=-1)
        by_piece = Sets.from_sizes(ids, piece_sizes, len(self._ids))
        in_stand_in = by_piece.rows == coded.dictionary.index(STAND_IN).as_py()
        return by_piece.keep(~is_end | in_stand_in).take(coded.indices.to_numpy()).ids

    def append(self, ids: Int[np.ndarray, " tokens"]) -> None:
        """Empty lines are left out, so that they change nothing."""
        after_end = not self.length or self.read([self.length - 1], 1).item() == LINE_END
        is_end = ids == LINE_END
        follows_end = np.concatenate([[after_end], is_end])[:-1]
        ids = ids[~(is_end & follows_end)].astype("<i4")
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
            cut = max(map(text.rfind, " \t\n")) + 1
            if not cut and len(text) > PIECE:  # Text with no spaces must not pile up.
                cut = len(text)
            yield text[:cut]
            rest = text[cut:]
    yield rest + "\n"


def joined(lines: Iterable[str]) -> Iterator[str]:
    """The lines as pieces of text, like those that a file is read in."""
    held, size = [], 0
    for line in lines:
        if not isinstance(line, str):
            raise UserError(f"A corpus is a path or lines of text, but one line is {line!r:.60}.")
        held.append(line)
        size += len(line) + 1
        if size > PIECE:
            yield "\n".join([*held, ""])
            held, size = [], 0
    yield "\n".join(held)


def read_corpus(
    source: Text,
    encoding: str | None = None,
    progress: bool = False,
    pretokenized: bool = False,
) -> Corpus:
    if isinstance(source, str | os.PathLike):
        pieces = stream_text(Path(source), encoding)
    else:
        pieces = joined(source)
    corpus = Corpus(pretokenized)
    with progress_bar(
        desc="reading", unit=" words", unit_scale=True, delay=2, shown=progress
    ) as bar:
        for text in whole_words(pieces):
            corpus.append(corpus.encode(text))
            bar.update(corpus.length - bar.n)
    return corpus
