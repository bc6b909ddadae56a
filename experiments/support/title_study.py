"""The data of the job titles experiment, and the scores of a ranking against it."""

import collections
import dataclasses
import itertools
import logging
from pathlib import Path

import numpy as np
from jaxtyping import Bool, Float, Int
from ml_collections import ConfigDict

from cddgen.errors import UserError, unknown
from cddgen.files.passthrough import texts, whole_table
from cddgen.files.table_writer import write_tables
from cddgen.text.tokens import spelling
from cddgen.titles.postings import read_postings
from cddgen.titles.ranking import Ranker, Ranking
from cddgen.titles.taxonomy.reading import read_taxonomy
from cddgen.titles.taxonomy.taxonomy import Taxonomy
from experiments.made_up import jobs as made_up_jobs
from experiments.support import launch, title_scores

HALVES = ("report", "tuning")
DEPTH = 100  # A right code below this rank counts as not found.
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
    """The files of each kind that the config names, or MADE_UP if it names none."""
    given = {
        "postings": [config.postings],
        "taxonomies": list(config.taxonomies),
        "labelled": list(config.labelled),
    }
    names = list(itertools.chain.from_iterable(given.values()))
    if not any(names):
        return MADE_UP
    if not all(names) or len(config.taxonomies) != len(config.labelled):
        raise UserError("Give --config.postings, and a labelled file for each taxonomy, or none.")
    return given


def copies_of(config: ConfigDict, workdir: Path) -> dict[str, list[Path]]:
    """Where the work directory keeps its copy of each source."""
    return {
        kind: [workdir / "data" / kind / str(n) / Path(name).name for n, name in enumerate(names)]
        for kind, names in sources(config).items()
    }


def store_data(config: ConfigDict, workdir: Path) -> None:
    if config.half not in HALVES:
        raise unknown("half", config.half, HALVES)
    copies = copies_of(config, workdir)
    if sources(config) is MADE_UP:
        log.info("No files were given, so this runs on a made-up taxonomy and made-up postings.")
        write_tables([made_up_jobs.postings(3000)], copies["postings"][0])
        write_tables([made_up_jobs.taxonomy()], copies["taxonomies"][0])
        write_tables([made_up_jobs.postings(600, seed=1)], copies["labelled"][0])
        return
    for kind, names in sources(config).items():
        for name, copy in zip(names, copies[kind], strict=True):
            launch.keep_copy(Path(name), copy, workdir)


@dataclasses.dataclass
class Benchmark:
    """A labelled file, both halves of it.

    Attributes:
        is_scored: Marks the half that is reported.
        posting_counts: How many postings have each title.
    """

    name: str
    taxonomy: Taxonomy
    titles: list[str]
    truth: list[str]
    is_scored: Bool[np.ndarray, " titles"]
    posting_counts: Int[np.ndarray, " titles"]

    def scored_titles(self) -> list[str]:
        return list(itertools.compress(self.titles, self.is_scored))

    def ranks(self, ranking: Ranking) -> Float[np.ndarray, " titles"]:
        return title_scores.true_ranks(ranking, self.taxonomy.occupations.codes, self.truth)

    def scores(self, ranking: Ranking) -> dict[str, float]:
        ranks, counts = self.ranks(ranking)[self.is_scored], self.posting_counts[self.is_scored]
        scores = title_scores.summary(ranks, ranking.confidences[self.is_scored, 0].round(4))
        for band, (fewest, most) in BANDS.items():
            band_ranks = ranks[(fewest <= counts) & (counts <= most)]
            if len(band_ranks) >= FEWEST_IN_BAND:
                scores[f"titles_{band}"] = len(band_ranks)
                scores[f"top1_{band}"] = round(float(np.mean(band_ranks == 1)), 4)
        return scores

    def scores_of(self, ranker: Ranker) -> dict[str, float]:
        return self.scores(ranker.rank(self.titles, DEPTH))


class Study:
    """The postings and the benchmarks, read from the work directory."""

    def __init__(self, config: ConfigDict, workdir: Path) -> None:
        self.config, self.workdir = config, workdir
        paths = copies_of(config, workdir)
        self.postings = read_postings(paths["postings"][0])
        self.title_counts = collections.Counter(filter(None, map(spelling, self.postings.titles)))
        self.benchmarks = list(
            map(self._benchmark, paths["taxonomies"], paths["labelled"], strict=True)
        )

    def _benchmark(self, taxonomy: Path, labelled: Path) -> Benchmark:
        table = whole_table(labelled, ["title", "code"])
        titles = texts(table, "title")
        in_tuning_half = title_scores.in_tuning_half(titles)
        return Benchmark(
            name=labelled.name.partition(".")[0],
            taxonomy=read_taxonomy(taxonomy),
            titles=titles,
            truth=texts(table, "code"),
            is_scored=in_tuning_half if self.config.half == "tuning" else ~in_tuning_half,
            posting_counts=np.array([self.title_counts[spelling(title)] for title in titles]),
        )
