"""Time and peak memory of every command and Python call, on made-up inputs of three sizes."""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from experiments.benchmarks.measure import CDDGEN, measure
from experiments.made_up import corpus as made_up_text

SIZES = {"small": 100, "usual": 5000, "large": 50_000}
# Each job as a command, and as a Python call that returns its result. ROWS is the size.
JOBS = {
    "fit": ("fit sets.csv --label label --out sets", "fit('sets.csv', labels='label')"),
    "sample": ("sample sets --rows ROWS --out o.csv", "load('sets').sample(ROWS)"),
    "suggest": ("suggest sets sets.csv --out o.csv", "suggest(cddgen.load('sets'), 'sets.csv')"),
    "evaluate": (
        "evaluate --train sets.csv --test test.csv --model sets --rows ROWS --out o.html",
        "evaluate('sets.csv', 'test.csv', model='sets', rows=ROWS)",
    ),
    "words train": ("words train text.txt --out words", "words.train('text.txt')"),
    "words vectors": (
        "words vectors words strings.txt --out o.txt",
        "words.load('words').vectors(open('strings.txt'))",
    ),
    "words similar": ("words similar words tolakis", "words.load('words').similar('tolakis')"),
    "titles train": ("titles train --taxonomy codes.csv --out titles", "titles.train('codes.csv')"),
    "titles normalize": (
        "titles normalize titles raw.csv --out o.csv",
        "titles.load('titles').normalize('raw.csv')",
    ),
    "titles convert": (
        "titles convert codes.csv --column code --crosswalk codes.csv --out o.csv",
        "titles.convert('codes.csv', 'code', 'codes.csv')",
    ),
    "profiles clean": (
        "profiles clean raw.csv --title title --skills skills --out o.csv",
        "profiles.clean('raw.csv', title='title', skills='skills')",
    ),
}


def write_inputs(rows: int) -> None:
    """The vocabulary grows with the square root of the rows, as that of real text does."""
    topics = made_up_text.invented_topics(round(rows**0.5))
    lines = [line.split() for line in made_up_text.lines(3 * rows, topics=topics)]
    Path("text.txt").write_text("\n".join(map(" ".join, lines)), encoding="utf-8")
    names = [" ".join(line[:2]) for line in lines[:rows]]
    Path("strings.txt").write_text("\n".join(f"{name}y" for name in names), encoding="utf-8")
    topic_of = {stem: n for n, topic in enumerate(topics) for stem in topic}
    codes = np.array([topic_of[line[0][:6]] for line in lines])
    sets = pd.DataFrame(
        {"label": codes % 5, "items": [";".join(w[:6] for w in own) for own in lines]}
    )
    sets[:rows].to_csv("sets.csv", index=False)
    sets[rows : rows + rows // 4].to_csv("test.csv", index=False)
    pd.DataFrame({"code": codes[:rows], "title": names}).to_csv("codes.csv", index=False)
    raw = pd.DataFrame({"title": names, "skills": map(", ".join, lines[:rows])})
    raw.to_csv("raw.csv", index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workdir", type=Path, default=Path("runs/benchmarks"))
    parser.add_argument("--sizes", nargs="+", default=list(SIZES), choices=SIZES)
    flags = parser.parse_args()
    root = flags.workdir.absolute() / "interfaces"
    print(json.dumps({"job": "--help", "command": vars(measure(*CDDGEN, "--help"))}))
    for size in flags.sizes:
        shutil.rmtree(root / size, ignore_errors=True)
        (root / size).mkdir(parents=True)
        os.chdir(root / size)
        write_inputs(SIZES[size])
        for job, forms in JOBS.items():
            words, call = (form.replace("ROWS", str(SIZES[size])) for form in forms)
            command = measure(*CDDGEN, *words.split())
            python = measure(sys.executable, "-c", f"import cddgen; cddgen.{call}")
            row = {"job": job, "size": size, "command": vars(command), "python": vars(python)}
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
