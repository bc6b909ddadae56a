"""Titles a second beside MiniLM, a million rows' memory, and the delay of one title."""

import argparse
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--taxonomy", type=Path, required=True)
    add("--titles", type=Path, required=True, help="a table with a column `title`")
    add("--workdir", type=Path, default=Path("runs/benchmarks"))
    add("--peer-python", default=sys.executable, help="has sentence-transformers")
    flags = parser.parse_args()
    folder, found = flags.workdir / "titles", dict[str, object]()
    model, out = folder / flags.taxonomy.stem, folder / "out.csv"
    train = ["titles", "train", "--taxonomy", flags.taxonomy, "--out", model, "--overwrite"]
    found["train"] = vars(measure(*CDDGEN, *train))
    normalize = [*CDDGEN, "titles", "normalize", model]
    found["one title"] = vars(measure(*normalize, "--title", "Sr. Accountant"))

    titles = [
        " ".join(text.split()) for text in texts(whole_table(flags.titles, ["title"]), "title")
    ]
    titles = list(filter(None, dict.fromkeys(titles)))
    loaded, start = cddgen.titles.load(model), time.perf_counter()
    loaded.normalize(titles)
    ours = len(titles) / (time.perf_counter() - start)
    (folder / "titles.txt").write_text("\n".join(titles), encoding="utf-8")
    peer = [flags.peer_python, title_peers.__file__, folder / "titles.txt"]
    theirs = len(titles) / float(subprocess.check_output(peer))
    found["titles a second"] = {
        "titles": len(titles),
        "cddgen": round(ours),
        "minilm": round(theirs),
    }

    # Typos keep nearly every row distinct within its batch.
    many = mistyped(np.resize(np.array(titles, object), ROWS).tolist(), 1, np.random.default_rng(0))
    write_tables([pd.DataFrame({"id": range(ROWS), "title": many})], folder / "many.csv")
    found["a million rows"] = vars(measure(*normalize, folder / "many.csv", "--out", out))
    print(json.dumps(found))


if __name__ == "__main__":
    main()
