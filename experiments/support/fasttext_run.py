"""Trains fastText on the very words that our models see, once for a work directory."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cddgen.words.corpus import Corpus
from experiments.support.word_peers import FastText, train_fasttext

AT_ONCE = 2**20


def fasttext_in(folder: Path, corpus: Callable[[], Corpus]) -> FastText:
    path = folder / "model.bin"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        text = corpus()
        words = np.array([word.replace(" ", "_") for word in text.words], object)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder) as plain:
            for first in range(0, text.length, AT_ONCE):
                ids = text.read([first], min(AT_ONCE, text.length - first))[0]
                plain.write(" ".join(words[ids]) + " ")
            plain.flush()
            train_fasttext(Path(plain.name), path)
    return FastText(path)
