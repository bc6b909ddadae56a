"""fastText and gensim, with their own defaults. As a command, for timing whole runs."""

import argparse
import importlib.util
import logging
import os
from pathlib import Path

import numpy as np

THREADS = os.cpu_count()
log = logging.getLogger("cddgen")


def is_installed(module: str) -> bool:
    found = importlib.util.find_spec(module) is not None
    if not found:
        log.info("Skipping a peer: %s is not installed. It is in the benchmark extra.", module)
    return found


def train_fasttext(text: Path, out: Path) -> None:
    import fasttext

    draft = out.with_suffix(".part")
    fasttext.train_unsupervised(str(text), thread=THREADS, verbose=0).save_model(str(draft))
    draft.replace(out)


def train_gensim(text: Path, out: Path) -> None:
    from gensim.models import Word2Vec

    table = Word2Vec(corpus_file=str(text), sg=1, workers=THREADS).wv
    table.save_word2vec_format(str(out), binary=True)


class FastText:
    def __init__(self, path: Path) -> None:
        import fasttext

        self.model = fasttext.load_model(str(path))
        self.words = self.model.words

    def word_vectors(self, words: list[str]) -> np.ndarray:
        return np.array([self.model.get_word_vector(word.replace(" ", "_")) for word in words])

    def vectors(self, strings: list[str]) -> np.ndarray:
        """A phrase gets the mean of its words' vectors."""
        return np.array([self.word_vectors(text.split() or [""]).mean(0) for text in strings])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("fasttext", "gensim", "vectors", "similar"))
    parser.add_argument("model", type=Path)
    parser.add_argument("input", help="a plain corpus, a file of strings, or one string")
    flags = parser.parse_args()
    if flags.action == "similar":
        print(FastText(flags.model).model.get_nearest_neighbors(flags.input))
    elif flags.action == "vectors":
        strings = Path(flags.input).read_text(encoding="utf-8").splitlines()
        np.savetxt(os.devnull, FastText(flags.model).word_vectors(strings), "%.5g")
    elif flags.action == "gensim":
        train_gensim(Path(flags.input), flags.model)
    else:
        train_fasttext(Path(flags.input), flags.model)
