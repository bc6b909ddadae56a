"""Whether synthetic rows give away more about the training rows than unseen real rows would."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Bool
from sklearn.metrics import roc_auc_score

from cddgen.files.cells import folded, numbered
from cddgen.records.labels import Label
from cddgen.records.records import Records
from cddgen.records.schema import Schema
from cddgen.records.sets import Sets
from cddgen.sets import attacks, metrics
from cddgen.sets.scores import NEAR, Scorer, shuffled

FEWEST_UNSEEN_ROWS = 30
ATTACKED_ROWS = 1500
STANDARD_ERRORS = 3
# Beyond chance, a share may exceed that of unseen rows by this many points and this part of it.
SHARE_SLACK, RELATIVE_SLACK = 0.005, 0.1
HIGHEST_AUC = 0.56

# Each check's name for people, and what its figure is.
CHECKS = {
    "copies": ("Copies", "The share of synthetic rows that equal a one-off training row."),
    "copied": ("Rows copied", "The share of one-off real rows that the synthetic rows hold."),
    "near_copies": (
        "Near copies",
        "The share of long synthetic rows that have 70% of their items in common with a "
        "training row.",
    ),
    "rare_values": (
        "Rare values",
        "The share of synthetic rows with an item or a category that only a few training rows "
        "hold.",
    ),
    "membership": (
        "Membership",
        "How well the synthetic rows tell training rows from unseen ones, as an AUC.",
    ),
    "inference": (
        "Inference",
        "How often the nearest synthetic row reveals a hidden label or item of a real row.",
    ),
}


class Check(NamedTuple):
    """`unseen` is the same figure for real rows that the generator never saw."""

    value: float
    unseen: float
    limit: float


@dataclasses.dataclass(frozen=True)
class Verdict:
    checks: dict[str, Check]
    reasons: list[str]

    @property
    def shareable(self) -> bool:
        return not self.reasons


class Tokens(NamedTuple):
    """Whole rows as sets: every item, however rare, and from `first_label` on each label's value.

    The ids of categories come before `first_bin`, and those of binned numbers after.
    """

    train: Sets
    test: Sets
    synthetic: Sets
    first_label: int
    first_bin: int


def label_tokens(label: Label, sources: Sequence[Records]) -> Sets:
    columns = [
        next(own.table[name] for name in own.layout.labels if folded(name) == folded(label.name))
        for own in sources
    ]
    cells = pd.concat([column.astype(object) for column in columns], ignore_index=True)
    ids = label.encode(cells) + 1 if label.binned else numbered(cells)[0]
    return Sets.from_sizes(ids, np.ones(len(ids), int), int(ids.max()) + 1)


def tokens_of(schema: Schema, *sources: Records) -> Tokens:
    ids, names = Sets.numbering([schema.layout.item_keys(own.names) for own in sources])
    new_ids = np.split(ids.ids, ids.offsets[1:-1])
    rows = Sets.stack(
        [own.sets.renumber(new, len(names)) for own, new in zip(sources, new_ids, strict=True)]
    )
    first_bin = rows.width
    for label in sorted(schema.labels, key=lambda label: label.binned):
        rows = rows.beside(label_tokens(label, sources))
        first_bin = first_bin if label.binned else rows.width
    ends = np.cumsum([len(own.sets) for own in sources])
    train, test, synthetic = map(rows.take, np.split(np.arange(len(rows)), ends[:-1]))
    return Tokens(train, test, synthetic, len(names), first_bin)


def compare_shares(found: Bool[np.ndarray, " a"], unseen: Bool[np.ndarray, " b"]) -> Check | None:
    if not (len(found) and len(unseen)):
        return None
    pooled = np.concatenate([found, unseen]).mean()
    error = math.sqrt(pooled * (1 - pooled) * (1 / len(found) + 1 / len(unseen)))
    limit = unseen.mean() * (1 + RELATIVE_SLACK) + SHARE_SLACK + STANDARD_ERRORS * error
    return Check(float(found.mean()), float(unseen.mean()), float(limit))


def membership(members: Sets, outsiders: Sets, synthetic: Sets) -> Check:
    """The better of two attacks: by the nearest synthetic row, and by the pairs within a row."""
    rows = Sets.stack([members, outsiders])
    is_member = np.arange(len(rows)) < len(members)
    aucs = [
        roc_auc_score(is_member, attack(rows, synthetic))
        for attack in (metrics.nearest_similarity, attacks.pair_lift)
    ]
    error = math.sqrt((1 / len(members) + 1 / len(outsiders)) / 12)
    return Check(float(max(aucs)), 0.5, max(HIGHEST_AUC, 0.5 + STANDARD_ERRORS * error))


def is_one_off(hashes: np.ndarray) -> Bool[np.ndarray, " rows"]:
    return ~pd.Index(hashes).duplicated(keep=False)


def measure(scorer: Scorer, tokens: Tokens, synthetic_items: Sets, floor: int) -> dict[str, Check]:
    """The checks that the rows allow. A row that occurs twice is no one person's."""
    train, test, synthetic = (
        metrics.row_hashes(sets) for sets in (tokens.train, tokens.test, tokens.synthetic)
    )
    one_off_training = train[is_one_off(train)]
    is_member, is_outsider = np.split(is_one_off(np.concatenate([train, test])), [len(train)])
    counts = tokens.train.counts
    is_rare = (counts > 0) & (counts < floor) & (np.arange(len(counts)) < tokens.first_bin)

    def holds_rare(sets: Sets) -> np.ndarray:
        return sets.keep(is_rare[sets.ids]).sizes > 0

    def near(sets: Sets) -> np.ndarray:
        return scorer.similarities(sets) >= NEAR

    def some(sets: Sets, chosen: np.ndarray) -> Sets:
        return sets.take(np.flatnonzero(chosen)[shuffled(int(chosen.sum()), ATTACKED_ROWS)])

    checks = {
        "copies": compare_shares(
            np.isin(synthetic, one_off_training), np.isin(test, one_off_training)
        ),
        "copied": compare_shares(
            np.isin(train[is_member], synthetic), np.isin(test[is_outsider], synthetic)
        ),
        "near_copies": compare_shares(near(synthetic_items), near(scorer.test.sets)),
        "rare_values": compare_shares(holds_rare(tokens.synthetic), holds_rare(tokens.test)),
    }
    if is_member.any() and is_outsider.any():
        sides = some(tokens.train, is_member), some(tokens.test, is_outsider)
        checks["membership"] = membership(*sides, tokens.synthetic)
        revealed = (attacks.inferred(side, tokens.synthetic, tokens.first_label) for side in sides)
        checks["inference"] = compare_shares(*revealed)
    return {name: check for name, check in checks.items() if check}


def why_no_comparison(tokens: Tokens) -> list[str]:
    train, test = map(metrics.row_hashes, (tokens.train, tokens.test))
    if len(test) < FEWEST_UNSEEN_ROWS:
        return [
            f"There are only {len(test)} unseen rows, and a verdict needs {FEWEST_UNSEEN_ROWS}."
        ]
    repeated = np.isin(test[is_one_off(test)], train[is_one_off(train)])
    if len(repeated) >= FEWEST_UNSEEN_ROWS and repeated.mean() > 0.5:
        return ["Most test rows are training rows. A verdict needs rows that were never seen."]
    return []


def judge(scorer: Scorer, train: Records, test: Records, synthetic: Records, floor: int) -> Verdict:
    tokens = tokens_of(scorer.schema, train, test, synthetic)
    checks = measure(scorer, tokens, scorer.encode(synthetic).sets, floor)
    reasons = why_no_comparison(tokens)
    for name, check in checks.items():
        if check.value > check.limit:
            title, meaning = CHECKS[name]
            reasons.append(
                f"{title}: {check.value:.3g}, where unseen real rows score {check.unseen:.3g}. "
                f"{meaning}"
            )
    return Verdict(checks, reasons)
