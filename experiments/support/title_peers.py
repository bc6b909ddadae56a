"""Character TF-IDF and MiniLM as rankers of occupations. MiniLM is also a command, for timing."""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WAYS = ("nearest", "mean", "main")
TILE = 1024


def minilm() -> Callable[[Sequence[str]], np.ndarray]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MINILM, device="cpu")
    return lambda texts: model.encode(list(texts), batch_size=128, normalize_embeddings=True)


def tfidf(names: Sequence[str]) -> Callable[[Sequence[str]], Any]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    options = {"analyzer": "char_wb", "ngram_range": (3, 5), "sublinear_tf": True}
    return TfidfVectorizer(**options, dtype=np.float32).fit(names).transform


def similarities(titles: Any, names: Any, starts: np.ndarray) -> dict[str, np.ndarray]:
    """Three ways to score each occupation. Its names begin at its start, with the main one."""
    parts: dict[str, list[np.ndarray]] = {way: [] for way in WAYS}
    sizes, columns = np.diff(starts, append=names.shape[0]), names.T.copy()
    for first in range(0, titles.shape[0], TILE):
        cosines = titles[first : first + TILE] @ columns
        cosines = cosines if isinstance(cosines, np.ndarray) else cosines.toarray()
        parts["nearest"].append(np.maximum.reduceat(cosines, starts, axis=1))
        parts["mean"].append(np.add.reduceat(cosines, starts, axis=1) / np.float32(sizes))
        parts["main"].append(cosines[:, starts])
    return {way: np.vstack(own) for way, own in parts.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Prints the seconds that MiniLM's encoding takes.")
    parser.add_argument("titles", type=Path, help="one a line")
    lines = parser.parse_args().titles.read_text(encoding="utf-8").splitlines()
    encode = minilm()
    start = time.perf_counter()
    encode(lines)
    print(time.perf_counter() - start)
