"""Advice from people's own words, as a table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from cddgen.advice.counsellor import Counsellor
from cddgen.advice.queries import read_queries
from cddgen.advice.reasons import Explainer
from cddgen.advice.table import as_row, onet_columns, reason_columns
from cddgen.files.atomic import StrPath
from cddgen.files.passthrough import Table, with_columns
from cddgen.profiles.optional_models import Titles, Words
from cddgen.records.reader import Data
from cddgen.sets.model import Labels, Model


def suggest(
    model: Model,
    queries: Data | None = None,
    *,
    given: Sequence[str] = (),
    labels: Labels = None,
    top: int = 10,
    reasons: bool = False,
    method: str | None = None,
    titles: Titles = None,
    words: Words = None,
    mapping: Table | None = None,
    onet: StrPath | None = None,
    word_lists: StrPath | None = None,
    settings: Mapping[str, object] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Returns each query's columns, then the advice for it.

    Args:
        model: A fitted model.
        queries: Sets in the training data's layout, or a list of baskets. Labels are optional.
        given: Names, lists or sentences that every query holds. Without `queries`, they are the
            only query.
        labels: Wanted labels. They take the place of each query's own.
        top: How many items to suggest.
        reasons: Add what the profession requires, and which skills point to it.
        method: `direct` asks the default preset's network. `generated` is the CorrGAN paper's
            set difference against generated profiles, and the only method of the other presets.
        titles: The model of titles that made the professions, to read free-text ones.
        words: A model of words, which helps to tell a typo from another word.
        mapping: The mapping file of `profiles.clean`.
        onet: O*NET's database, for advice on a profession that the model lacks.
        word_lists: A folder of word lists that replace the shipped ones, or add to them.
        settings: Changes to how names are read, by the setting's name.
        encoding: That of a text file, if not UTF-8, UTF-16 or Windows-1252.
        sheet: The sheet that holds the queries, if several of a workbook hold data.
        progress: Show progress on standard error.
    """
    people = read_queries(model, queries, given, encoding, sheet)
    counsellor = Counsellor(
        model,
        method=method,
        titles=titles,
        words=words,
        mapping=mapping,
        onet=onet,
        word_lists=word_lists,
        settings=settings,
        encoding=encoding,
    )
    explainer, rows = Explainer(counsellor), []
    for answer in counsellor.answers(people, labels, top, progress):
        row = as_row(answer)
        if onet is not None:
            row |= onet_columns(answer.occupation)
        if reasons:
            row |= reason_columns(explainer.reasons(answer, top=top))
        rows.append(row)
    return with_columns(people.table, pd.DataFrame(rows))
