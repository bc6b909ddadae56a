"""Answers as the columns of a table."""

import math

from cddgen.advice.answer import Answer, Occupation, joined, unique
from cddgen.advice.reasons import Reasons

ONET_COLUMNS = ("onet_code", "onet_title", "onet_preparation", "onet_tasks", "onet_related")
type Row = dict[str, str | float]


def as_row(answer: Answer) -> Row:
    reading, items = answer.reading, answer.suggestion.items
    row: Row = {
        "suggested_items": joined(item.name for item in items),
        "suggested_probabilities": joined(f"{item.probability:.4f}" for item in items),
        "unrecognized_items": joined(reading.unrecognized),
    }
    for label, values in answer.suggestion.labels.items():
        row[f"suggested_{label}"] = values[0].name if values else ""
        row[f"suggested_{label}_probability"] = (
            round(values[0].probability, 4) if values else math.nan
        )
    notes = [f"{own.typed}={own.item}" for own in reading.reworded]
    if (title := answer.title) and title.typed != title.value:
        meant = answer.occupation.title if answer.occupation else title.value
        notes.append(f"{title.typed}={meant or '?'}")
    return row | {
        "read_as": joined(unique(notes)),
        "recognized_items": joined(reading.held),
        "denied_items": joined(reading.denied),
        "wished_items": joined(reading.wished),
        "understood": answer.understood,
    }


def onet_columns(occupation: Occupation | None) -> Row:
    """O*NET's technologies stand where the model's items would, and `source` says so."""
    if occupation is None:
        return {"source": "model", **dict.fromkeys(ONET_COLUMNS, "")}
    cells = (
        occupation.code,
        occupation.title,
        occupation.preparation,
        joined(occupation.tasks),
        joined(occupation.related),
    )
    lacking = joined(own.name for own in occupation.technologies if not own.held)
    return {
        "source": "O*NET",
        "suggested_items": lacking,
        **dict(zip(ONET_COLUMNS, cells, strict=True)),
    }


def reason_columns(reasons: Reasons) -> Row:
    plan = reasons.plan
    lacking = [own for own in plan.required if not own.held] if plan else []
    return {
        "plan_for": plan.profession.name if plan else "",
        "pointing_items": joined(plan.profession.pointing_skills) if plan else "",
        "fit": plan.fit if plan else math.nan,
        "required_items": joined(own.name for own in lacking),
        "required_shares": joined(
            "" if own.share is None else f"{own.share:.2f}" for own in lacking
        ),
        "companion_items": joined(reasons.companions),
    }
