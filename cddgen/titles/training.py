"""From a taxonomy, and any postings and corrections, to a model."""

import itertools
import logging
from collections.abc import Mapping
from typing import Any

from ml_collections import ConfigDict

from cddgen import words as word_models
from cddgen.errors import UserError
from cddgen.files.atomic import StrPath, source_digests
from cddgen.files.cells import folded
from cddgen.files.passthrough import Table, texts, whole_table
from cddgen.settings import FORMAT_VERSION
from cddgen.titles import default
from cddgen.titles import nearest_category as poster
from cddgen.titles.corrections import read_corrections
from cddgen.titles.model import Model
from cddgen.titles.presets import POSTINGS_WORDS, PRESETS
from cddgen.titles.taxonomy import Entry, Taxonomy, read_taxonomy
from cddgen.training import devices, store
from cddgen.training.run_record import run_version
from cddgen.training.trainer import Trainer
from cddgen.words import presets as word_presets
from cddgen.words.corpus import read_corpus
from cddgen.words.training import trainer_for

# Word vectors from less text than this are noise.
FEWEST_CHARACTERS = 1_000_000
log = logging.getLogger("cddgen")


def train(
    taxonomy: Table,
    *,
    postings: Table | None = None,
    corrections: Table | None = None,
    words: word_models.Model | StrPath | None = None,
    preset: str = "default",
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: StrPath | None = None,
    workdir: StrPath | None = None,
    overwrite: bool = False,
    progress: bool = True,
    encoding: str | None = None,
) -> Model:
    """Learns to give job titles the codes of a taxonomy.

    Args:
        taxonomy: O*NET's folder or zip file, "onet" to download it, ESCO's occupations, or a
            table of `code` and `title`, with `description` and `group` if you have them.
        postings: A table of `title` and `description`, without codes.
        corrections: A table of `title` and `code`. These titles get these codes, and teach.
        words: A model of words. Without one, the default trains its own on the postings.
        preset: `default`, or the poster's `mimick`, `mimick_im`, `gwr` or `gwr_im`.
        seed: One seed gives one model. It is 0 unless set.
        settings: Changes to the preset's fields.
        out: A folder to save the model in.
        workdir: A folder for checkpoints and metrics, from which the same call resumes.
            It is `out` with ".run" added, unless set. With neither, nothing is written.
        overwrite: Replace a model in `out`, and a run in `workdir` that differs from this one.
        progress: Show progress on standard error.
        encoding: That of the text files, if not UTF-8, UTF-16 or Windows-1252.
    """
    folder = store.workdir_for(out, workdir, overwrite)
    version = run_version(folder, overwrite)
    config = PRESETS.config(preset, settings, seed, version)
    if config.method != "classifier" and (postings is None or words is not None):
        raise UserError(f"The preset {preset!r} needs --postings, and takes no --words.")
    known, posted = read_taxonomy(taxonomy, encoding), read_postings(postings, encoding)
    fixed = read_corrections(corrections, known.occupations, encoding)
    log.info(f"Read {len(known.occupations.codes):,} occupations. {known.occupations.credit}")
    options = {"restart": overwrite, "progress": progress}
    if config.method == "classifier":
        if words is not None and not isinstance(words, word_models.Model):
            words = word_models.load(words)
        if not config.word_vectors:
            words = None
        elif words is None and (own := postings_words(posted, config.seed, version)):
            words = own.run(folder and folder / "words", **options)
        taught = [Entry(code, "correction", title) for title, code in fixed.items()]
        known = Taxonomy(known.occupations, known.entries + taught)
        training = default.Training(config, known, posted.titles, words)
        strings = training.examples.features.strings
        arrays = training.trainer().run(folder and folder / "titles", **options)
    else:
        mimicker = poster_words(config, posted).run(folder and folder / "words", **options)
        strings, arrays = [], poster.export(mimicker, known.occupations.names)
    digests = source_digests(taxonomy, postings, corrections)
    model = Model(config, known.occupations, strings, arrays, fixed, digests)
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


def read_postings(source: Table | None, encoding: str | None = None) -> poster.Postings:
    """The descriptions may be missing."""
    if source is None:
        return poster.Postings([], [])
    table = whole_table(source, ["title", "description"], encoding)
    titles, described = texts(table, "title"), "description" in map(folded, table.columns)
    return poster.Postings(titles, texts(table, "description") if described else [""] * len(titles))


def postings_words(
    postings: poster.Postings, seed: int, version: int = FORMAT_VERSION
) -> Trainer[word_models.Model] | None:
    """The default's word model, if the postings hold enough text for one."""
    if sum(map(len, postings.descriptions)) < FEWEST_CHARACTERS:
        return None
    lines = (
        " ".join(itertools.chain(*map(str.splitlines, pair)))
        for pair in zip(*postings, strict=True)
    )
    return trainer_for(
        word_presets.PRESETS.config("default", POSTINGS_WORDS, seed, version), read_corpus(lines)
    )


def poster_words(config: ConfigDict, postings: poster.Postings) -> Trainer[word_models.Model]:
    return trainer_for(config, poster.with_titles_inserted(postings, config.seed))
