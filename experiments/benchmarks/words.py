"""Trains beside gensim and fastText, whole command against whole command, and scores them all."""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np

import cddgen
from cddgen.files.text import read_lines, stream_text, writing
from cddgen.text.misspelling import mistyped
from experiments.benchmarks.measure import CDDGEN, measure
from experiments.support import word_scores
from experiments.support.word_peers import FastText

PEER_MODULE = ("-m", "experiments.support.word_peers")
STRINGS = 100_000


def load(tool: str, path: Path) -> Any:
    if tool == "gensim":
        return cddgen.words.train(vectors=path, preset="skipgram", progress=False)
    return FastText(path) if tool == "fasttext" else cddgen.words.load(path)


def megabytes(model: Path) -> float:
    files = model.iterdir() if model.is_dir() else model.parent.glob(f"{model.name}*")
    return round(sum(file.stat().st_size for file in files) / 1e6, 1)


def quality(model: Any, data: Path) -> dict[str, float]:
    sets = word_scores.read_rated_sets(data / "wordsim")
    found = word_scores.with_intervals(word_scores.correlations_by_set(model.vectors, sets))
    pairs = [line.split() for line in read_lines(data / "misspellings.tsv")]
    ranks = word_scores.typo_ranks(model.vectors, model.words, pairs)
    return found | {f"typo_top{k}": round(float(np.mean(ranks <= k)), 3) for k in (1, 10)}


def answering(tool: str, model: Path, words: list[str], folder: Path) -> dict[str, Any]:
    """Half the strings are misspelt."""
    strings = mistyped(np.resize(words, STRINGS).tolist(), 0.5, np.random.default_rng(0))
    path = folder / "strings.txt"
    path.write_text("\n".join(strings), encoding="utf-8")
    program = (sys.executable, *PEER_MODULE) if tool == "fasttext" else (*CDDGEN, "words")
    out = [] if tool == "fasttext" else ["--out", folder / "vectors.txt"]
    seconds = measure(*program, "vectors", model, path, *out).seconds
    return {
        "strings_a_second": round(STRINGS / seconds),
        "similar_seconds": measure(*program, "similar", model, "beautifull").seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="holds wordsim/, misspellings.tsv and the corpus")
    add("--corpus", default="wiki17m.txt.xz", help="its name there")
    add("--workdir", type=Path, default=Path("runs/benchmarks"))
    add("--tools", nargs="+", default=["gensim", "skipgram", "fasttext", "default"])
    add("--gensim-python", default="python3.13", help="gensim has no build for a later one")
    flags = parser.parse_args()
    pythons = {"gensim": flags.gensim_python, "fasttext": sys.executable}
    folder = flags.workdir / "words"
    text = folder / "corpus.txt"
    with writing(text) as stream:  # The peers read only plain text.
        stream.writelines(stream_text(flags.data / flags.corpus))
    for tool in flags.tools:
        shutil.rmtree(folder / tool, ignore_errors=True)
        (folder / tool).mkdir()
        path = folder / tool / "model"
        ours = (*CDDGEN, "words", "train", text, "--preset", tool, "--out", path)
        command = (pythons[tool], *PEER_MODULE, tool, path, text) if tool in pythons else ours
        cost = measure(*command)
        model = load(tool, path)
        row = {"tool": tool, **vars(cost), "model_mb": megabytes(path)}
        if tool in ("fasttext", "default"):
            row |= answering(tool, path, model.words, folder)
        print(json.dumps(row | quality(model, flags.data)), flush=True)


if __name__ == "__main__":
    main()
