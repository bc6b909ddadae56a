"""Tiny models and runs in each released format, made from made-up data.

`python -m tests.stored.cases v3` adds a folder for a new format. Never remake a released one.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import cddgen
from experiments.made_up import corpus as made_up_text
from experiments.made_up import jobs as made_up_jobs
from experiments.made_up import skills as made_up
from experiments.made_up import stays as made_up_stays
from tests.helpers import TINY
from tests.sets.corrgan.tiny import TINY_GAN
from tests.text.tiny_encoder import write_encoder

TABLE = {"dimensions": 4, "epochs": 1, "min_count": 7}
LSTM = TABLE | {"hidden": 3, "character_dimensions": 3, "mimic_epochs": 1}
CNN = TABLE | {"filters": (2, 3), "character_dimensions": 3, "mimic_epochs": 1}
NARROW = {"width": 4, "hidden": 4, "paired_items": 4}
CLASSIFIER = {"dimensions": 8, "batch_size": 16}
CASES = {
    "sets-default": TINY | NARROW,
    "sets-table": TINY | NARROW,
    "sets-quantities": TINY | NARROW,
    "sets-private": NARROW | {"steps": 5, "batch_size": 200, "views": 1},
    "sets-paper": TINY_GAN,
    "sets-independent": {},
    "words-default": TABLE,
    "words-skipgram": TABLE,
    "words-mimick": LSTM,
    "words-gwr": CNN,
    "titles-default": CLASSIFIER,
    # Random weights cannot tell what is a job.
    "titles-encoder": CLASSIFIER | {"teacher_dimensions": 4, "encoder_non_job_log_odds": 1000.0},
    "titles-gwr": CNN,
}
LOAD = {"sets": cddgen.load, "words": cddgen.words.load, "titles": cddgen.titles.load}


def train(folder, case, settings, **places):
    kind, preset = case.split("-")
    options = {"settings": settings, "progress": False} | places
    if case == "sets-table":
        return cddgen.fit(made_up_stays.stays(300), all_columns=True, **options)
    if case == "sets-quantities":
        return cddgen.fit(made_up_stays.invoices(300), items="product", id="invoice", **options)
    if case == "sets-private":
        return cddgen.fit(made_up.profiles(2000), labels="label", epsilon=8, **options)
    if case == "titles-encoder":
        with tempfile.TemporaryDirectory() as scratch:
            encoder = write_encoder(Path(scratch, "encoder"))
            return cddgen.titles.train(folder / "taxonomy.csv", encoder=encoder, **options)
    options["preset"] = preset
    if kind == "sets":
        return cddgen.fit(folder / "sets.csv", labels="label", **options)
    if kind == "words":
        return cddgen.words.train(folder / "text.txt", **options)
    return cddgen.titles.train(folder / "taxonomy.csv", postings=folder / "postings.csv", **options)


def answers(case, model):
    """Some text and some numbers."""
    if case in ("sets-table", "sets-quantities"):
        return model.sample(3).to_csv(index=False).splitlines(), []
    if case.startswith("sets"):
        advice = cddgen.suggest(model, given=["git"], top=1)
        return model.sample(3)["items"].tolist(), advice.suggested_label_probability.tolist()
    if case.startswith("words"):
        return model.words[:3], model.vectors([model.words[0], "roastingly"])[
            :, ::40
        ].ravel().tolist()
    coded = model.normalize(["Sr. Java Programer", "artist, graphic"])
    return coded.code_1.tolist(), coded.confidence_1.tolist()


def make(folder):
    folder.mkdir()
    made_up.profiles(60).to_csv(folder / "sets.csv", index=False)
    (folder / "text.txt").write_text("\n".join(made_up_text.lines(100)))
    made_up_jobs.taxonomy().to_csv(folder / "taxonomy.csv", index=False)
    made_up_jobs.postings(40).to_csv(folder / "postings.csv", index=False)
    recorded = {}
    for case, settings in CASES.items():
        recorded[case] = answers(case, train(folder, case, settings, out=folder / case))
        if not case.endswith("default"):
            shutil.rmtree(folder / f"{case}.run")
    for metrics in list(folder.rglob("metrics")):  # TensorBoard's file names hold the host's.
        shutil.rmtree(metrics)
    for lock in list(folder.rglob(".lock")):
        lock.unlink()
    for mark in folder.rglob("commit_success.txt"):  # orbax writes the folder's path there.
        mark.write_text("")
    (folder / "recorded.json").write_text(json.dumps(recorded, indent=1))


if __name__ == "__main__":
    make(Path(__file__).with_name(sys.argv[1]))
