"""Answers as the columns of a table."""

from collections.abc import Iterable

import pandas as pd

from cddgen.advice.answer import Answer
from cddgen.profiles.names import JOINER


def joined(names: Iterable[str]) -> str:
    """A name that would be read back wrongly is quoted, as in CSV."""

    def quoted(name: str) -> str:
        is_plain = JOINER not in name and not name.startswith('"')
        return name if is_plain else '"' + name.replace('"', '""') + '"'

    return JOINER.join(map(quoted, names))


def as_row(answer: Answer) -> dict[str, str | float]:
    items = answer.suggestion.items
    row: dict[str, str | float] = {
        "suggested_items": joined(item.name for item in items),
        "suggested_probabilities": joined(f"{item.probability:.4f}" for item in items),
        "unrecognized_items": joined(answer.unrecognized),
    }
    for label, (likeliest, *_) in answer.suggestion.labels.items():
        row[f"suggested_{label}"] = likeliest.name
        row[f"suggested_{label}_probability"] = round(likeliest.probability, 4)
    notes = [f"{reading.typed}={', '.join(reading.items)}" for reading in answer.reworded]
    if answer.title:
        notes.append(f"{answer.title.typed}={answer.title.value or '?'}")
    return row | {"read_as": joined(notes)}


def as_table(answers: Iterable[Answer]) -> pd.DataFrame:
    return pd.DataFrame(map(as_row, answers))
