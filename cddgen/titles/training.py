"""From a taxonomy, and any postings and corrections, to a model."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from typing import Any

from ml_collections import ConfigDict

from cddgen import words as word_models
from cddgen.errors import UserError
from cddgen.files.atomic import StrPath, source_digests
from cddgen.files.passthrough import Table
from cddgen.text.encoder.model import Encoder
from cddgen.text.encoder.reading import read_encoder
from cddgen.titles.classifier.training import classifier_trainer
from cddgen.titles.classifier.word_vectors import word_vector_trainer
from cddgen.titles.corrections import read_corrections
from cddgen.titles.mimicking.training import (
    mimicking_trainer,
    nearest_category_model,
    with_titles_inserted,
)
from cddgen.titles.model import Model
from cddgen.titles.parsing import LIST_NAMES, TitleParser, title_lists
from cddgen.titles.postings import read_postings
from cddgen.titles.presets import PRESETS, is_version_2
from cddgen.titles.taxonomy.columns import Columns
from cddgen.titles.taxonomy.languages import foreign_words, language_of, merged, own_words
from cddgen.titles.taxonomy.reading import read_taxonomy
from cddgen.titles.teacher.training import teacher_trainer
from cddgen.training import devices, store
from cddgen.training.run_record import run_version
from cddgen.words.model import as_model

log = logging.getLogger("cddgen")


def train(
    taxonomy: Table | Sequence[Table],
    *,
    sheet: str | None = None,
    code_column: str | None = None,
    title_column: str | None = None,
    description_column: str | None = None,
    group_column: str | None = None,
    postings: Table | None = None,
    corrections: Table | None = None,
    words: word_models.Model | StrPath | None = None,
    encoder: Encoder | StrPath | None = None,
    word_lists: StrPath | None = None,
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
        taxonomy: O*NET or ESCO as a folder or a zip file, "onet" to download that, or a table of
            `code` and `title`, with `description` and `group` if you have them. A list holds one
            taxonomy in several languages, and the first gives the names that are shown.
        sheet: The table's sheet, if it is a workbook with several.
        code_column: The table's column of codes, if its name does not say so.
        title_column: The same for the titles.
        description_column: The same for the descriptions.
        group_column: The same for the broader groups.
        postings: A table of `title` and `description`, without codes.
        corrections: A table of `title` and `code`. These titles get these codes, and teach.
            An empty code, or "no code", says that the title is no job.
        words: A model of words. Without one, the default trains its own on the postings.
        encoder: A sentence encoder to learn from, by its folder or its name on Hugging Face.
        word_lists: A folder of lists that replace or add to the abbreviations and filler.
        preset: `default`, or one of Ha et al.'s `mimick`, `mimick_im`, `gwr` and `gwr_im`.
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
    config = PRESETS.config(preset, settings, seed, run_version(folder, overwrite))
    require_usable_inputs(preset, config, postings, words, encoder, word_lists)
    teacher = None if encoder is None else read_encoder(encoder)

    columns = Columns(code_column, title_column, description_column, group_column)
    sources = list(taxonomy) if isinstance(taxonomy, list | tuple) else [taxonomy]
    if not sources:
        raise UserError("Give a taxonomy to learn from.")
    translations = [read_taxonomy(source, encoding, sheet, columns) for source in sources]
    known = merged(translations)
    log.info(f"Read {known.summary()}. {known.occupations.credit}".strip())
    posted = read_postings(postings, encoding)
    corrected = read_corrections(corrections, known.occupations, encoding)

    words_folder, titles_folder = (folder / "words", folder / "titles") if folder else (None, None)
    options = {"restart": overwrite, "progress": progress}
    if config.method == "classifier":
        if is_version_2(config):
            parser = TitleParser(title_lists(word_lists, LIST_NAMES))
        else:
            lists = title_lists(word_lists)
            languages = [language_of(own, lists.entries("title_english")) for own in translations]
            parser = TitleParser(lists, frozenset().union(*map(own_words, languages)))
            known = known._replace(foreign_words=foreign_words(languages))
        word_model = as_model(words)
        if word_model is None and (vectors := word_vector_trainer(config, posted)):
            word_model = vectors.run(words_folder, **options)
        taught = known.with_corrections(corrected)
        non_jobs = [title for title, code in corrected.items() if not code]
        trainer = classifier_trainer(config, taught, parser, posted.titles, word_model, non_jobs)
        model = trainer.run(titles_folder, **options)
        if teacher:
            lessons = taught, parser, posted.titles, non_jobs
            trainer = teacher_trainer(model, teacher, *lessons, progress=progress)
            model = trainer.run(folder and folder / "teacher", **options)
    else:
        corpus = with_titles_inserted(posted, config.seed, config.title_copies)
        word_model = mimicking_trainer(config, corpus).run(words_folder, **options)
        model = nearest_category_model(config, word_model, known.occupations)

    digests = source_digests(*sources, postings, corrections)
    model = dataclasses.replace(model, corrections=corrected, source_digests=digests)
    if out is not None and devices.is_leader():
        model.save(out, overwrite=overwrite)
    return model


def require_usable_inputs(
    preset: str,
    config: ConfigDict,
    postings: object,
    words: object,
    encoder: object,
    word_lists: object,
) -> None:
    if config.method == "classifier":
        if words is not None and not config.word_vectors:
            raise UserError("--words has no effect with word_vectors=false. Leave one of them out.")
        if encoder is not None and is_version_2(config):
            raise UserError("An earlier cddgen began this run. Give --overwrite to use --encoder.")
    elif postings is None or any(own is not None for own in (words, encoder, word_lists)):
        raise UserError(
            f"The preset {preset!r} needs --postings, "
            "and takes no --words, --encoder or --word-lists."
        )
