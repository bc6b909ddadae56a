"""One person's advice, laid out for the terminal."""

import pandas as pd

from cddgen.sets.model import Model
from cddgen.sets.suggestions import JOINER, ODDS

SHOWN_VALUES = 3


def for_one_person(model: Model, advice: pd.DataFrame) -> str:
    row, lines = advice.iloc[0], []
    for note in filter(None, row["read_as"].split(JOINER)):
        lines.append("Read {} as {}.".format(*note.rsplit("=", 1)))
    if row["unrecognized_items"]:
        lines.append(f"Not recognized: {row['unrecognized_items'].replace(JOINER, ', ')}.")
    for label, shares in zip(model.schema.labels, advice.attrs[ODDS], strict=True):
        likeliest = sorted(zip(shares, label.values, strict=True), reverse=True)[:SHOWN_VALUES]
        lines.append(f"Likeliest {label.name}:")
        lines += [f"{share:8.1%}  {value or '(none)'}" for share, value in likeliest]
    chances = filter(None, row["suggested_probabilities"].split(JOINER))
    pairs = zip(chances, row["suggested_items"].split(JOINER), strict=False)
    return "\n".join([*lines, "To add next:", *(f"{float(p):8.1%}  {item}" for p, item in pairs)])
