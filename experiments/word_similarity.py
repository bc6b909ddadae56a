"""The poster's Table 2: correlation with people's ratings, before and after iterating."""

import functools
import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from ml_collections import ConfigDict

from cddgen.errors import UserError, unknown
from cddgen.files.atomic import write_text
from cddgen.training.run import Run
from cddgen.training.trainer import Trainer
from cddgen.words import presets, scores
from cddgen.words.corpus import Corpus, read_corpus
from cddgen.words.model import Model
from cddgen.words.training import round_ends, trainer_for
from experiments.made_up import corpus as made_up_text
from experiments.support import launch
from experiments.support.fasttext_run import fasttext_in
from experiments.support.word_peers import is_installed

PRESETS, PEERS = presets.PRESETS, ("fasttext",)
POSTER_SETS = ("rg65", "simlex999", "wordsim353", "rw", "men")
POSTER = {
    "text8": {
        "fasttext": (0.551, 0.273, 0.621, 0.422, 0.613),
        "mimick": (0.418, 0.142, 0.439, 0.206, 0.390),
        "mimick_im": (0.463, 0.238, 0.512, 0.282, 0.474),
        "gwr": (0.572, 0.270, 0.627, 0.276, 0.624),
        "gwr_im": (0.643, 0.294, 0.673, 0.317, 0.664),
    },
    "twitter": {
        "fasttext": (0.662, 0.196, 0.415, 0.277, 0.628),
        "mimick": (0.312, 0.061, 0.204, 0.102, 0.316),
        "mimick_im": (0.355, 0.092, 0.242, 0.118, 0.385),
        "gwr": (0.560, 0.202, 0.403, 0.161, 0.578),
        "gwr_im": (0.683, 0.221, 0.467, 0.189, 0.612),
    },
}
NEIGHBOURS = 5
Drawn = dict[str, np.ndarray]
log = logging.getLogger("cddgen")


def corpus_path(config: ConfigDict, workdir: Path) -> Path:
    return workdir / "data" / Path(config.corpus or "made_up.txt").name


def store_data(config: ConfigDict, workdir: Path) -> None:
    if bool(config.corpus) != bool(config.pairs):
        raise UserError("Give both --config.corpus and --config.pairs, or neither.")
    if config.poster_corpus not in POSTER:
        raise unknown("poster_corpus", config.poster_corpus, POSTER)
    if config.corpus:
        launch.keep_copy(Path(config.corpus), corpus_path(config, workdir), workdir)
        launch.keep_copy(Path(config.pairs), workdir / "data" / "pairs", workdir)
    else:
        log.info("No files were given, so this runs on made-up text and ratings.")
        write_text(corpus_path(config, workdir), "\n".join(made_up_text.lines(4000)))
        write_text(workdir / "data" / "pairs" / "made_up.tsv", made_up_text.rated_pairs(300))


def rated_sets(folder: Path) -> dict[str, scores.Rated]:
    return {path.stem: scores.read_rated(path) for path in sorted(folder.iterdir())}


def correlations(embed: scores.Embed, sets: dict[str, scores.Rated]) -> Drawn:
    """The mean is over the poster's five sets, or over all if those are not there."""
    drawn = {name: scores.correlations(embed, rated) for name, rated in sets.items()}
    averaged = POSTER_SETS if set(POSTER_SETS) <= set(sets) else sets
    return drawn | {"mean": np.mean([drawn[name] for name in averaged], axis=0)}


class Study:
    def __init__(self, config: ConfigDict, workdir: Path) -> None:
        self.config, self.workdir = config, workdir
        self.sets = rated_sets(workdir / "data" / "pairs")

    @functools.cached_property
    def corpus(self) -> Corpus:
        return read_corpus(corpus_path(self.config, self.workdir))

    def training(self, method: str) -> Trainer[Model]:
        return trainer_for(launch.method_config(self.config, method), self.corpus)


def table2(drawn: dict[str, Drawn], config: ConfigDict) -> pd.DataFrame:
    rows, published = [], POSTER[config.poster_corpus] if config.corpus else {}
    for method, own in drawn.items():
        cells = {name: f"{r[0]:.3f} ± {1.96 * r[1:].std():.3f}" for name, r in own.items()}
        rows.append({"method": method} | cells)
        if figures := published.get(method):
            theirs = dict(zip(POSTER_SETS, figures, strict=True)) | {"mean": np.mean(figures)}
            rows.append({"method": "poster"} | {name: f"{r:.3f}" for name, r in theirs.items()})
    return pd.DataFrame(rows).fillna("")


def rounds_figure(by_round: dict[str, list[np.ndarray]], drawn: dict[str, Drawn]) -> Figure:
    figure = Figure(figsize=(6, 3.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    for method, means in by_round.items():
        rounds, spread = np.arange(len(means)) + 1, [1.96 * mean[1:].std() for mean in means]
        line = axes.errorbar(rounds, [m[0] for m in means], spread, marker="o", label=method)
        if (control := method.replace("_im", "_control")) in drawn and control != method:
            axes.axhline(drawn[control]["mean"][0], ls="--", c=line[0].get_color(), label=control)
        axes.set_xticks(rounds)
    if "fasttext" in drawn:
        axes.axhline(drawn["fasttext"]["mean"][0], c="grey", ls=":", label="fasttext")
    axes.set(xlabel="round", ylabel="mean Pearson correlation")
    figure.legend(loc="outside right upper")
    return figure


def run(config: ConfigDict, workdir: Path) -> launch.Results:
    store_data(config, workdir)
    study, drawn, by_round, neighbours = Study(config, workdir), {}, dict[str, list](), []
    examples = config.examples if config.corpus else made_up_text.EXAMPLES
    for method in config.methods:
        log.info("Method %s", method)
        if method in PEERS:
            if is_installed("fasttext"):
                peer = fasttext_in(workdir / method, lambda: study.corpus)
                drawn[method] = correlations(peer.vectors, study.sets)
            continue
        training = study.training(method)
        last = training.run(workdir / method)
        ends = [end for end in round_ends(training) if end in Run(workdir / method).steps()]
        for round_, end in enumerate(ends if len(ends) > 1 else (), 1):
            model = last if end == ends[-1] else training.at(workdir / method, end)
            scored = correlations(model.vectors, study.sets)
            by_round.setdefault(method, []).append(scored["mean"])
            if round_ == 1 and method.endswith("_im"):  # The first round is plain mimicking.
                drawn.setdefault(method.removesuffix("_im"), scored)
            for word in examples if round_ in (1, len(ends)) else ():
                nearest = ", ".join(model.similar(word, NEIGHBOURS)["word"])
                neighbours.append(
                    {"word": word, "method": method, "round": round_, "nearest": nearest}
                )
        drawn[method] = correlations(last.vectors, study.sets)
    write_text(workdir / "table2.md", launch.markdown(table2(drawn, config)))
    if by_round:
        table = pd.DataFrame(neighbours).sort_values(["word", "method"], kind="stable")
        write_text(workdir / "neighbours.md", launch.markdown(table))
        rounds_figure(by_round, drawn).savefig(workdir / "rounds.png")
    rivals = [(f"{m}_im", f"{m}{rival}") for m in ("mimick", "gwr") for rival in ("", "_control")]
    for ours, rival in [*rivals, ("default", "fasttext")]:
        if ours in drawn and rival in drawn:
            drawn[f"{ours} minus {rival}"] = {
                k: r - drawn[rival][k] for k, r in drawn[ours].items()
            }
    return {method: scores.with_intervals(own) for method, own in drawn.items()}


def score(config: ConfigDict, workdir: Path, method: str, step: int | None) -> dict[str, Any]:
    study = Study(config, workdir)
    model = study.training(method).at(workdir / method, step)
    return scores.with_intervals(correlations(model.vectors, study.sets))


if __name__ == "__main__":
    launch.main("word_similarity", __doc__)
