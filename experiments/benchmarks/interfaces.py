"""Time and peak memory of every command and Python call, on made-up inputs of three sizes."""

import argparse
import json
import os
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from experiments.benchmarks.measure import CDDGEN, measure
from experiments.benchmarks.page import Client, served
from experiments.made_up import corpus as made_up_text
from experiments.made_up.stays import invoices, stays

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
    "fit, private": (
        "fit sets.csv --label label --epsilon 8 --vocabulary items.txt --out private",
        "fit('sets.csv', labels='label', epsilon=8, vocabulary='items.txt')",
    ),
    "fit, table": ("fit stays.csv --all-columns --out stays", "fit('stays.csv', all_columns=True)"),
    "sample, table": ("sample stays --rows ROWS --out o.csv", "load('stays').sample(ROWS)"),
    "sample, range": (
        "sample stays --rows ROWS --label age=30..50 --out o.csv",
        "load('stays').sample(ROWS, labels={'age': '30..50'})",
    ),
    "rules": ("rules stays", "load('stays').rules"),
    "evaluate, table": (
        "evaluate --train stays.csv --test new_stays.csv --model stays --rows ROWS --out o.html",
        "evaluate('stays.csv', 'new_stays.csv', model='stays', rows=ROWS)",
    ),
    "fit, quantities": (
        "fit lines.csv --id invoice --items product --quantity quantity --out lines",
        "fit('lines.csv', id='invoice', items='product', quantity='quantity')",
    ),
    "sample, quantities": ("sample lines --rows ROWS --out o.csv", "load('lines').sample(ROWS)"),
    "synthesize": (
        "synthesize stays.csv --all-columns --out o.csv --report o.html",
        "synthesize('stays.csv', all_columns=True).table()",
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
    Path("items.txt").write_text("\n".join(topic_of), encoding="utf-8")
    stays(rows).to_csv("stays.csv", index=False)
    stays(rows // 4, seed=1).to_csv("new_stays.csv", index=False)
    invoices(rows).to_csv("lines.csv", index=False)


def first_answer_seconds(model: str) -> float:
    """From starting `serve` to the page's first advice."""
    start, item = time.perf_counter(), Path("items.txt").read_text(encoding="utf-8").split()[0]
    with served([model]) as port:
        if not Client(port).ask("/api/advice", {"text": item}):
            raise RuntimeError("The page gave no answer.")
        return round(time.perf_counter() - start, 2)


def costs(job: str, rows: int) -> dict[str, dict]:
    """A command runs with an empty compilation cache, and then again with what it left there."""
    if job == "serve":
        return {run: {"seconds": first_answer_seconds("sets")} for run in ("command", "again")}
    command, call = (form.replace("ROWS", str(rows)) for form in JOBS[job])
    words, found = command.split(), {}
    for run in ("command", "again"):
        if "--out" in words:  # Or the second run would resume the first.
            out = words[words.index("--out") + 1]
            for folder in (out, f"{out}.run"):
                shutil.rmtree(folder, ignore_errors=True)
        found[run] = vars(measure(*CDDGEN, *words))
    return found | {"python": vars(measure(sys.executable, "-c", f"import cddgen; cddgen.{call}"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workdir", type=Path, default=Path("runs/benchmarks"))
    parser.add_argument("--sizes", nargs="+", default=list(SIZES), choices=SIZES)
    every_job = [*JOBS, "serve"]
    summary = "some need the model of an earlier one"
    parser.add_argument("--jobs", nargs="+", default=every_job, choices=every_job, help=summary)
    flags = parser.parse_args()
    root = flags.workdir.absolute() / "interfaces"
    print(json.dumps({"job": "--help", "command": vars(measure(*CDDGEN, "--help"))}))
    for code in ("import pandas", "import jax"):
        print(json.dumps({"job": code, "python": vars(measure(sys.executable, "-c", code))}))
    os.environ.pop("JAX_COMPILATION_CACHE_DIR", None)
    for size in flags.sizes:
        shutil.rmtree(root / size, ignore_errors=True)
        (root / size).mkdir(parents=True)
        os.chdir(root / size)
        write_inputs(SIZES[size])
        for job in flags.jobs:
            os.environ["CDDGEN_CACHE"] = str(root / size / "caches" / job)
            print(json.dumps({"job": job, "size": size} | costs(job, SIZES[size])), flush=True)


if __name__ == "__main__":
    main()
