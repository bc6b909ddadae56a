"""Cleaning on real adverts: usable rows, the quality of merges, speed, and the effect on advice."""

import argparse
import collections
import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd

import cddgen
from cddgen.files.cells import folded
from cddgen.files.passthrough import texts, whole_table
from cddgen.files.text import read_lines
from cddgen.profiles.mapping import read_mapping
from cddgen.profiles.names import skill_name
from experiments.benchmarks import profile_labels
from experiments.benchmarks.measure import CDDGEN, measure

FILES = {
    "dice_jobs": {"title": "Designation", "skills": "Required Skills"},
    "naukri_jobs": {"title": "Job_Role", "skills": "Skills/Description"},
}

RAGGED = "skill2vec_ragged.csv.gz"
PARTS = ["rows", "merges", "professions", "speed", "advice"]
FLOOR, FEWEST_SKILLS, TOP = 5, 3, 10


def usable_rows(table: pd.DataFrame) -> int:
    sets = [set(filter(None, cell.split(";"))) for cell in table["skills"]]
    held = collections.Counter(skill for own in sets for skill in own)
    enough = [sum(held[skill] >= FLOOR for skill in own) >= FEWEST_SKILLS for own in sets]
    named = table["profession"].map(table["profession"].value_counts()) >= FLOOR
    return int((named & (table["profession"] != "") & np.array(enough)).sum())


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


def skill2vec_lists(raw: Path) -> list[list[str]]:
    """Each row of the ragged file, less its id."""
    return [list(filter(None, row[1:])) for row in csv.reader(read_lines(raw / RAGGED))]


def speeds(raw: Path, folder: Path) -> dict[int, int]:
    """Profiles a minute for the whole command. A list's first skill stands in for a title."""
    rows = skill2vec_lists(raw)
    titles = [row[0] if row else "" for row in rows]
    table = pd.DataFrame({"title": titles, "skills": map(", ".join, rows)})
    found, path = {}, folder / "profiles.csv"
    for count in (len(table) // 10, len(table)):
        table[:count].to_csv(path, index=False)
        flags = ["--title=title", "--skills=skills", "--out", folder / "out.csv"]
        found[count] = round(
            60 * count / measure(*CDDGEN, "profiles", "clean", path, *flags).seconds
        )
    return found


def report(**row: object) -> None:
    print(json.dumps(row), flush=True)


def report_rows(name: str, table: pd.DataFrame, titles: str) -> None:
    columns: dict = FILES[name]
    variants: dict[str, dict] = {
        "paper": {"preset": "paper"},
        "default": {},
        "title as text": {"text": columns["title"]},
    }
    for variant, options in variants.items():
        cleaned = cddgen.profiles.clean(table, titles=titles, **options | columns)
        sizes = cleaned.table["skills"].str.count("[^;]+")
        report(
            file=name,
            variant=variant,
            usable=usable_rows(cleaned.table),
            too_few_skills=int((sizes < FEWEST_SKILLS).sum()),
            **cleaned.summary,
        )


def report_professions(tables: dict[str, pd.DataFrame], titles: str) -> None:
    """Each labelled advert has the SOC codes that would be right for it."""
    model, labels = (
        cddgen.titles.load(titles),
        pd.read_csv(profile_labels.LABELS / "advert_codes.csv"),
    )
    for name, own in labels.groupby("file"):
        columns = FILES[name]
        adverts = tables[name].iloc[own["row"]]
        for variant, context in {"title": (), "title and skills": columns["skills"]}.items():
            coded = model.normalize(adverts, columns["title"], context=context)
            pairs = zip(coded["code_1"], own["codes"], strict=True)
            right = sum(code.partition(".")[0] in codes.split() for code, codes in pairs)
            sure = round(coded["confidence_1"].sum(), 1)
            report(file=name, variant=variant, adverts=len(own), right=right, expected=sure)


def report_merges(tables: dict[str, pd.DataFrame], raw: Path) -> None:
    cells = {name: texts(table, FILES[name]["skills"]) for name, table in tables.items()}
    cells["skill2vec"] = list(map(", ".join, skill2vec_lists(raw)))
    mappings = {name: profile_labels.clean_skills(own).mapping for name, own in cells.items()}
    report(merges=profile_labels.merge_precision(pd.concat(mappings.values())))
    for name, mapping in mappings.items():
        if recall := profile_labels.synonym_recall(name, mapping):
            report(file=name, synonyms=recall)
    report(made_up=profile_labels.made_up_scores())
    report(prose=profile_labels.extraction_scores(cells["dice_jobs"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds the raw files")
    parser.add_argument("--titles", required=True, metavar="MODEL", help="trained on O*NET")
    parser.add_argument("--workdir", type=Path, default=Path("runs/benchmarks"))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    flags = parser.parse_args()
    tables = {
        name: whole_table(flags.data / f"{name}.csv.gz", [*own.values()])
        for name, own in FILES.items()
    }
    if "rows" in flags.parts:
        for name, table in tables.items():
            report_rows(name, table, flags.titles)
    if "merges" in flags.parts:
        report_merges(tables, flags.data)
    if "professions" in flags.parts:
        report_professions(tables, flags.titles)
    if "speed" in flags.parts:
        flags.workdir.mkdir(parents=True, exist_ok=True)
        report(profiles_a_minute=speeds(flags.data, flags.workdir))
    if "advice" in flags.parts:
        for name, table in tables.items():
            report(file=name, advice=advice_recall(table, FILES[name]))


if __name__ == "__main__":
    main()
