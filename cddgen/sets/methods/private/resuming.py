"""Keeps a run's survey, so that resuming the run does not pay for a second one."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from ml_collections import ConfigDict

from cddgen.files.atomic import write_text
from cddgen.files.cells import numbered
from cddgen.records.records import Records
from cddgen.records.schema import Schema
from cddgen.sets.methods.private import survey
from cddgen.settings import FORMAT_VERSION
from cddgen.training.run_record import digest_of

SURVEY = "survey.json"


def request_digest(records: Records, *options: object) -> str:
    """A survey of other records, or at another epsilon, must never be taken for this one."""
    sets, layout = records.sets, records.layout
    columns = [numbered(records.table[name]) for name in layout.labels]
    arrays = [sets.ids, sets.offsets, *(places for places, _ in columns)]
    arrays += [] if records.people is None else [records.people]
    arrays += [] if sets.quantities is None else [sets.quantities.view("i8")]
    texts = [records.names, [own for _, own in columns], repr(layout)]
    return digest_of(*arrays, names=[texts, options])


def saved_survey(workdir: Path, request: str) -> survey.Survey | None:
    try:
        whole = json.loads((workdir / SURVEY).read_text(encoding="utf-8"))
        schema = Schema.from_json(whole["survey"]["schema"], whole["format_version"])
        found = survey.Survey(**whole["survey"] | {"schema": schema})
        return found if whole["request"] == request else None
    except OSError, ValueError, KeyError, TypeError:
        return None  # A new survey then makes the run differ, so that it is not resumed.


def survey_once(
    config: ConfigDict,
    records: Records,
    vocabulary: Sequence[str] | None,
    never: Sequence[Sequence[str]],
    workdir: Path | None,
) -> tuple[survey.Survey, Callable[[], None]]:
    """The survey in `workdir` or a new one, and a call that saves it there."""
    if workdir is None:
        return survey.survey(config, records, vocabulary, never), lambda: None
    request = request_digest(records, config.to_dict(), vocabulary, never)
    found = saved_survey(workdir, request) or survey.survey(config, records, vocabulary, never)
    stored = found._asdict() | {"schema": found.schema.to_json()}
    whole = {"format_version": FORMAT_VERSION, "request": request, "survey": stored}
    return found, lambda: write_text(workdir / SURVEY, json.dumps(whole))
