"""The data of the job titles experiment, and the scores of a ranking against it."""

import collections
import dataclasses
import logging
from pathlib import Path

import numpy as np
from ml_collections import ConfigDict

from cddgen.errors import UserError, unknown
from cddgen.files.passthrough import texts, whole_table
from cddgen.files.table_writer import write_tables
from cddgen.text.tokens import spelling
from cddgen.titles import scores
from cddgen.titles.ranking import Ranking
from cddgen.titles.taxonomy import Taxonomy, read_taxonomy
from cddgen.titles.training import read_postings
from experiments.made_up import jobs as made_up_jobs
from experiments.support import launch

HALVES = ("report", "tuning")
# A band is a range of how many postings have the title.
BANDS = {"unseen": (0, 0), "seen": (1, np.inf), "1": (1, 1), "2-9": (2, 9), "10+": (10, np.inf)}
FEWEST_IN_BAND = 30
MADE_UP = {
    "postings": ["postings.csv"],
    "taxonomies": ["taxonomy.csv"],
    "labelled": ["made_up.csv"],
}
log = logging.getLogger("cddgen")


def sources(config: ConfigDict) -> dict[str, list[str]]:
    given = {"postings": [config.postings]} | {
        k: list(config[k]) for k in ("taxonomies", "labelled")
    }
    named = [bool(name) for names in given.values() for name in names]
    if any(named) and not (all(named) and len(config.taxonomies) == len(config.labelled)):
        raise UserError("Give --config.postings, and a labelled file for each taxonomy, or none.")
    return given if any(named) else MADE_UP


def stored(config: ConfigDict, workdir: Path) -> dict[str, list[Path]]:
    return {
        kind: [workdir / "data" / kind / str(n) / Path(name).name for n, name in enumerate(names)]
        for kind, names in sources(config).items()
    }


def store_data(config: ConfigDict, workdir: Path) -> None:
    if config.half not in HALVES:
        raise unknown("half", config.half, HALVES)
    copies = stored(config, workdir)
    if sources(config) is MADE_UP:
        log.info("No files were given, so this runs on a made-up taxonomy and made-up postings.")
        tables = made_up_jobs.postings(3000), made_up_jobs.taxonomy(), made_up_jobs.postings(600, 1)
        for table, (path,) in zip(tables, copies.values(), strict=True):
            write_tables([table], path)
        return
    for kind, names in sources(config).items():
        for name, copy in zip(names, copies[kind], strict=True):
            launch.keep_copy(Path(name), copy, workdir)


@dataclasses.dataclass
class Benchmark:
    """A labelled file, both halves of it. `scored` marks the half that is reported."""

    name: str
    taxonomy: Taxonomy
    titles: list[str]
    truth: list[str]
    scored: np.ndarray
    frequencies: np.ndarray

    def ranks(self, ranking: Ranking) -> np.ndarray:
        return scores.true_ranks(ranking, self.taxonomy.occupations.codes, self.truth)

    def scores(self, ranking: Ranking) -> dict[str, float]:
        ranks, counts = self.ranks(ranking)[self.scored], self.frequencies[self.scored]
        found = scores.summary(ranks, ranking.confidences[self.scored, 0].round(4))
        for band, (low, high) in BANDS.items():
            if len(own := ranks[(low <= counts) & (counts <= high)]) >= FEWEST_IN_BAND:
                found[f"titles_{band}"] = len(own)
                found[f"top1_{band}"] = round(float(np.mean(own == 1)), 4)
        return found


class Study:
    def __init__(self, config: ConfigDict, workdir: Path) -> None:
        self.config, self.workdir, paths = config, workdir, stored(config, workdir)
        self.postings = read_postings(paths["postings"][0])
        self.counts = collections.Counter(map(spelling, self.postings.titles))
        self.benchmarks = list(map(self._benchmark, paths["taxonomies"], paths["labelled"]))

    def _benchmark(self, taxonomy: Path, labelled: Path) -> Benchmark:
        table = whole_table(labelled, ["title", "code"])
        titles = texts(table, "title")
        return Benchmark(
            name=labelled.name.partition(".")[0],
            taxonomy=read_taxonomy(taxonomy),
            titles=titles,
            truth=texts(table, "code"),
            scored=scores.in_tuning_half(titles) == (self.config.half == "tuning"),
            frequencies=np.array([self.counts[spelling(title)] for title in titles]),
        )
