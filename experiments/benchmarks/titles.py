"""Titles a second beside MiniLM, a million rows' memory, and the delay of one title."""

import argparse
import itertools
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import cddgen
from cddgen.files.passthrough import texts, whole_table
from cddgen.files.table_writer import write_tables
from cddgen.text.misspelling import mistyped
from experiments.benchmarks.measure import CDDGEN, measure
from experiments.support import title_peers

ROWS = 1_000_000


def distinct_titles(path: Path) -> list[str]:
    one_line_each = (
        " ".join(text.split()) for text in texts(whole_table(path, ["title"]), "title")
    )
    return [title for title in dict.fromkeys(one_line_each) if title]


def titles_a_second(model: Path, titles: list[str], peer_python: str) -> dict[str, int]:
    """Neither side's time includes loading its model."""
    loaded = cddgen.titles.load(model)
    start = time.perf_counter()
    loaded.normalize(titles)
    seconds = time.perf_counter() - start
    lines = model.with_name("titles.txt")
    lines.write_text("\n".join(titles), encoding="utf-8")
    peer_seconds = float(subprocess.check_output([peer_python, title_peers.__file__, lines]))
    return {
        "titles": len(titles),
        "cddgen": round(len(titles) / seconds),
        "minilm": round(len(titles) / peer_seconds),
    }


def write_many_rows(titles: list[str], path: Path) -> None:
    """Typos keep nearly every row distinct within its batch."""
    repeated = list(itertools.islice(itertools.cycle(titles), ROWS))
    typed = mistyped(repeated, 1.0, np.random.default_rng(0))
    write_tables([pd.DataFrame({"id": range(ROWS), "title": typed})], path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--taxonomy", type=Path, required=True)
    add("--titles", type=Path, required=True, help="a table with a column `title`")
    add("--workdir", type=Path, default=Path("runs/benchmarks"))
    add("--peer-python", default=sys.executable, help="has sentence-transformers")
    flags = parser.parse_args()
    folder, titles = flags.workdir / "titles", distinct_titles(flags.titles)
    model, many = folder / flags.taxonomy.stem, folder / "many.csv"
    write_many_rows(titles, many)
    train = [*CDDGEN, "titles", "train", "--taxonomy", flags.taxonomy, "--out", model]
    normalize = [*CDDGEN, "titles", "normalize", model]
    results = {
        "train": vars(measure(*train, "--overwrite")),
        "one title": vars(measure(*normalize, "--title", "Sr. Accountant")),
        "titles a second": titles_a_second(model, titles, flags.peer_python),
        "a million rows": vars(measure(*normalize, many, "--out", folder / "out.csv")),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
