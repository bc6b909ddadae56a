"""CorrGAN's Tables 1 and 2 and Figures 5 and 6, on a file of skill sets."""

import collections
import dataclasses
import logging
from pathlib import Path
from typing import Any

import pandas as pd
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.files.atomic import write_text
from cddgen.files.cells import folded
from cddgen.files.table_writer import write_tables
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_like, read_sets
from cddgen.records.records import Records
from cddgen.records.schema import Schema
from cddgen.records.sets import Sets
from cddgen.sets import metrics
from cddgen.sets.fitting import trainer_for
from cddgen.sets.methods import registry
from cddgen.sets.model import Model
from cddgen.sets.scores import Scorer
from cddgen.training.trainer import Trainer
from experiments.made_up import skills as made_up
from experiments.support import launch, saves, skills_figures

MADE_UP_ROWS = {"train": 1500, "test": 500}
EXAMPLES_PER_LABEL = 2
PRESETS = registry.presets()
log = logging.getLogger("cddgen")


def data_path(config: ConfigDict, workdir: Path, part: str) -> Path:
    return workdir / "data" / (part + "".join(Path(config[part] or "made_up.csv").suffixes[-2:]))


def store_data(config: ConfigDict, workdir: Path) -> None:
    if bool(config.train) != bool(config.test):
        raise UserError("Give both --config.train and --config.test, or neither.")
    if not config.train:
        log.info("No files were given, so this runs on made-up profiles.")
    for seed, (part, rows) in enumerate(MADE_UP_ROWS.items()):
        path = data_path(config, workdir, part)
        if not config[part]:
            write_tables([made_up.profiles(rows, seed)], path)
        else:
            launch.keep_copy(Path(config[part]), path, workdir)


@dataclasses.dataclass
class Study:
    """The real rows, and scores against them."""

    config: ConfigDict
    workdir: Path

    def __post_init__(self) -> None:
        config, path = self.config, data_path(self.config, self.workdir, "train")
        self.train = read_sets(path, ReadOptions(items=config.items_column))
        # A column that the user names must be there. The default name need not.
        if config.label_column != "label" or "label" in map(folded, self.train.table.columns):
            labels = [config.label_column] if config.label_column else []
            self.train = read_sets(path, ReadOptions(items=config.items_column, labels=labels))
        self.test = read_like(data_path(config, self.workdir, "test"), self.train.layout)
        self.scorer = Scorer.of(self.train, self.test, coin_rows=config.rows)
        self.everything = Schema.learn(self.train, floor=1, bins=0)

    def trainer(self, method: str) -> Trainer[Model]:
        return trainer_for(launch.method_config(self.config, method), self.train)

    def all_items(self, records: Records) -> Sets:
        return self.everything.encode(records).sets

    def paper_scores(self, records: Records) -> dict[str, float]:
        """As in the paper: over every item, and against the training rows."""
        sets, train = self.all_items(records), self.all_items(self.train)
        return {
            "figure5_mse": metrics.frequency_error(sets, train),
            "figure6_error": metrics.cooccurrence_error(sets, train),
        }

    def draw(self, model: Model) -> Records:
        return model.records(self.config.rows, seed=self.config.seed)

    def scores(self, drawn: Records) -> dict[str, Any]:
        report = self.scorer.report(drawn)
        gaps = {f"gap_{name}": value for name, value in report["gap"].items()}
        return self.paper_scores(drawn) | report["synthetic"] | gaps


def statistics(train: Records) -> pd.DataFrame:
    """Table 1."""
    values = {"candidates": len(train.sets), "skills": len(train.names)}
    for label in train.layout.labels:
        counts = train.table[label].value_counts()
        values["professions"] = len(counts)
        for name in ("mean", "max", "min"):
            values[f"profiles of a profession, {name}"] = counts.agg(name)
    for name in ("mean", "max", "min", "median"):
        values[f"skills of a candidate, {name}"] = pd.Series(train.sets.sizes).agg(name)
    return pd.DataFrame({"statistic": list(values), "value": [float(v) for v in values.values()]})


def examples(method: str, model: Model, seed: int) -> list[dict[str, str]]:
    """Table 2: the first rows drawn for each profession, unselected."""
    wanted = [{label.name: value} for label in model.schema.labels for value in label.values]
    rows = []
    for number, labels in enumerate(wanted or [{}]):
        drawn = model.sample(EXAMPLES_PER_LABEL, labels=labels, seed=seed + number)
        for skills in drawn[model.schema.layout.items]:
            rows.append(
                {"method": method, "profession": "".join(labels.values()), "skills": skills}
            )
    return rows


def run(config: ConfigDict, workdir: Path) -> launch.Results:
    store_data(config, workdir)
    study = Study(config, workdir)
    table2: list[dict[str, str]] = []
    by_epoch: dict[str, dict[int, float]] = collections.defaultdict(dict)
    results: launch.Results = {"real": study.paper_scores(study.test) | study.scorer.floors["real"]}
    last = {"real (held out)": study.all_items(study.test)}
    for method in config.methods:
        log.info("Method %s", method)
        trainer = study.trainer(method)
        model = trainer.run(workdir / method)
        saves.save_model(model, workdir, method)
        drawn = study.draw(model)
        last[method] = study.all_items(drawn)
        results[method] = study.scores(drawn)
        for epoch, step in saves.kept_epochs(trainer.config, len(study.train.sets)).items():
            earlier = trainer.at(workdir / method, step)
            drawn = study.draw(earlier)
            by_epoch[method][epoch] = study.paper_scores(drawn)["figure6_error"]
            if epoch == config.table_epoch:
                model = earlier
                results[f"{method} at epoch {epoch}"] = study.scores(drawn)
        table2 += examples(method, model, config.seed)
    write_text(workdir / "table1.md", launch.markdown(statistics(study.train)))
    write_text(workdir / "table2.md", launch.markdown(pd.DataFrame(table2)))
    skills_figures.figure5(study.all_items(study.train), last).savefig(workdir / "figure5.png")
    levels = {name: results[name]["figure6_error"] for name in ("real", *config.methods)}
    skills_figures.figure6(by_epoch, levels).savefig(workdir / "figure6.png")
    return results


def score(config: ConfigDict, workdir: Path, method: str, step: int | None) -> dict[str, Any]:
    study = Study(config, workdir)
    return study.scores(study.draw(study.trainer(method).at(workdir / method, step)))


if __name__ == "__main__":
    launch.main("skills_corrgan", __doc__)
