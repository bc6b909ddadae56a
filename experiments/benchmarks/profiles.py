"""Usable rows beside the paper's rule, the precision of merges and extraction, speed and advice.

The files in labels/ are model-labelled. They hold row numbers, spans and hashes, and no text.
"""

import argparse
import collections
import hashlib
import json
import time
from pathlib import Path

import numpy as np
import pandas as pd

import cddgen
from cddgen.files.cells import folded
from cddgen.files.passthrough import texts, whole_table
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.mapping import read_mapping
from cddgen.profiles.names import key_of, skill_name
from cddgen.profiles.rows import RowReader
from cddgen.profiles.settings import CleaningSettings
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_sets
from experiments.benchmarks.measure import CDDGEN, measure

FILES = {
    "dice_jobs": {"title": "Designation", "skills": "Required Skills"},
    "naukri_jobs": {"title": "Job_Role", "skills": "Skills/Description"},
}
LABELS = Path(__file__).with_name("labels")
FLOOR, FEWEST_SKILLS, TOP = 5, 3, 10


def usable_rows(table: pd.DataFrame) -> int:
    sets = [set(filter(None, cell.split(";"))) for cell in table["skills"]]
    held = collections.Counter(skill for own in sets for skill in own)
    enough = [sum(held[skill] >= FLOOR for skill in own) >= FEWEST_SKILLS for own in sets]
    named = table["profession"].map(table["profession"].value_counts()) >= FLOOR
    return int((named & (table["profession"] != "") & np.array(enough)).sum())


def merge_digest(old: str, new: str) -> str:
    return hashlib.sha256(f"{old}>{new}".encode()).hexdigest()[:12]


def merge_precision(mapping: pd.DataFrame) -> dict[str, float]:
    labels = pd.read_csv(LABELS / "merges.csv", dtype={"digest": str})
    made = labels[labels["digest"].isin(list(map(merge_digest, mapping["from"], mapping["to"])))]
    return {"labelled": len(labels), "still_made": len(made), "precision": made["right"].mean()}


def extraction_scores(cells: list[str]) -> dict[str, float]:
    """A found skill is right if it overlaps a labelled one; `exact` asks for the same words."""
    reader = RowReader(
        cells,
        edits={},
        dictionary=[],
        word_model=None,
        lexicon=Lexicon(),
        settings=CleaningSettings(),
    )
    extractor = reader.vocabulary.extractor
    right, recalled, exact = [], [], []
    for row, spans in pd.read_csv(LABELS / "dice_prose.csv", keep_default_na=False).to_numpy():
        text, found = cells[row], collections.defaultdict(list)
        for match in extractor.mentions(text):
            found[match.skill].append(text[match.start : match.end].casefold())
        true = [text[slice(*map(int, span.split("-")))].casefold() for span in spans.split()]

        def overlap(a: str, b: str) -> bool:
            a, b = (f" {own.replace('/', ' ')} " for own in (a, b))
            return a in b or b in a

        right += [any(overlap(a, b) for a in own for b in true) for own in found.values()]
        exact += [any(key_of(a) == key_of(b) for a in own for b in true) for own in found.values()]
        recalled += [any(overlap(a, b) for own in found.values() for a in own) for b in true]
    return {
        "found": len(right),
        "labelled": len(recalled),
        "precision": sum(right) / len(right),
        "recall": sum(recalled) / len(recalled),
        "exact_precision": sum(exact) / len(right),
        "exact_recall": sum(exact) / len(recalled),
    }


def advice_recall(table: pd.DataFrame, columns: dict[str, str]) -> dict[str, float]:
    """Half of an unseen profile's raw entries are shown. Hits are counted in the cleaned names.

    Cleaning learns from the training rows alone. No model is given a profession.
    """
    rng = np.random.default_rng(0)
    is_test = rng.random(len(table)) < 0.2
    train, column = table[~is_test], columns["skills"]
    cleaned = cddgen.profiles.clean(train, title=columns["title"], skills=column)
    merged = read_mapping(cleaned.mapping).skill

    def names(entries: list[str]) -> set[str]:
        return {part for n in map(skill_name, entries) for part in merged.get(n, n).split(";")}

    rows = [
        list(filter(None, map(folded, cell.split(",")))) for cell in texts(table[is_test], column)
    ]
    rows = [rng.permutation(row).tolist() for row in rows if len(row) > FEWEST_SKILLS]
    shown = [row[: len(row) // 2] for row in rows]
    hidden = [names(row) - names(own) for row, own in zip(rows, shown, strict=True)]
    paper = cddgen.profiles.clean(train, title=columns["title"], skills=column, preset="paper")
    sources = {
        "paper": paper.table["skills"].str.split(";"),
        "commas": [
            [folded(n) for n in c.replace(";", ",").split(",")] for c in texts(train, column)
        ],
        "cleaned": cleaned.table["skills"].str.split(";"),
    }
    found = {}
    for name, sets in sources.items():
        model = cddgen.fit(list(sets), progress=False)
        advice = cddgen.suggest(
            model, shown, mapping=cleaned.mapping if name == "cleaned" else None
        )
        pairs = zip(advice["suggested_items"], hidden, strict=True)
        shares = [len(names(s.split(";")) & own) / min(len(own), TOP) for s, own in pairs if own]
        found[name] = round(float(np.mean(shares)), 4)
    return found


def speeds(raw: Path, folder: Path) -> dict[int, int]:
    """Profiles a minute for the whole command, on the ragged file's rows as lists."""
    baskets = read_sets(raw / "skill2vec_ragged.csv.gz", ReadOptions(header=False, id="1"))
    rows = baskets.sets.named(baskets.names)
    table = pd.DataFrame(
        {"title": ["".join(row[:1]) for row in rows], "skills": map(", ".join, rows)}
    )
    found, path = {}, folder / "profiles.csv"
    for count in (len(table) // 10, len(table)):
        table[:count].to_csv(path, index=False)
        flags = ["--title=title", "--skills=skills", "--out", folder / "out.csv"]
        found[count] = round(
            60 * count / measure(*CDDGEN, "profiles", "clean", path, *flags).seconds
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds the raw files")
    parser.add_argument("--titles", required=True, metavar="MODEL", help="trained on O*NET")
    parser.add_argument("--workdir", type=Path, default=Path("runs/benchmarks"))
    parser.add_argument("--parts", nargs="+", default=["cleaning", "speed", "advice"])
    flags = parser.parse_args()
    tables = {
        name: whole_table(flags.data / f"{name}.csv.gz", [*own.values()])
        for name, own in FILES.items()
    }

    def report(**row: object) -> None:
        print(json.dumps(row), flush=True)

    if "cleaning" in flags.parts:
        mappings = []
        for name, table in tables.items():
            for preset in ("paper", "default"):
                start, options = time.perf_counter(), FILES[name] | {"preset": preset}
                cleaned = cddgen.profiles.clean(table, titles=flags.titles, **options)  # type: ignore[arg-type]
                rate = round(60 * len(table) / (time.perf_counter() - start))
                usable = usable_rows(cleaned.table)
                report(file=name, preset=preset, usable=usable, a_minute=rate, **cleaned.summary)
            mappings.append(cleaned.mapping)
        report(merges=merge_precision(pd.concat(mappings)))
        report(prose=extraction_scores(texts(tables["dice_jobs"], FILES["dice_jobs"]["skills"])))
    if "speed" in flags.parts:
        flags.workdir.mkdir(parents=True, exist_ok=True)
        report(profiles_a_minute=speeds(flags.data, flags.workdir))
    for name, table in tables.items() if "advice" in flags.parts else ():
        report(file=name, advice=advice_recall(table, FILES[name]))


if __name__ == "__main__":
    main()
