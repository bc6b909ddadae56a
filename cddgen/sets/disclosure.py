"""Whether synthetic rows give away more about the training rows than unseen real rows would."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Bool, Int
from sklearn.metrics import roc_auc_score

from cddgen.files.cells import folded, numbered
from cddgen.records.holdings import headcounts
from cddgen.records.labels import Label
from cddgen.records.records import Records
from cddgen.records.schema import Schema
from cddgen.records.sets import Sets
from cddgen.sets import attacks, metrics
from cddgen.sets.detection import auc_error
from cddgen.sets.metrics import shuffled
from cddgen.sets.scores import NEAR, Scorer

FEWEST_UNSEEN_ROWS = 30
ATTACKED_ROWS = 1500
STANDARD_ERRORS = 3
# Beyond chance, a share may exceed that of unseen rows by this many points and this part of it.
SHARE_SLACK, RELATIVE_SLACK = 0.005, 0.1
HIGHEST_AUC = 0.56
USUAL_LIKENESS = 0.95  # In a table, a near copy is nearer than this share of unseen rows.

# Each check's name for people, and what its figure is.
CHECKS = {
    "copies": ("Copies", "The share of synthetic rows that equal a one-off training row."),
    "copied": ("Rows copied", "The share of one-off real rows that the synthetic rows hold."),
    "near_copies": (
        "Near copies",
        "The share of long synthetic rows that have at least 70% of their values in common "
        "with a training row.",
    ),
    "rare_values": (
        "Rare values",
        "The share of synthetic rows with an item or a category that only a few people hold.",
    ),
    "rare_numbers": (
        "Rare numbers",
        "The share of synthetic rows with an exact number or date that only a few people hold, "
        "in the column where that is worst.",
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


def cells_of(label: Label, records: Records) -> pd.Series:
    names = records.layout.labels
    return next(records.table[name] for name in names if folded(name) == folded(label.name))


def label_tokens(label: Label, sources: Sequence[Records]) -> Sets:
    cells = pd.concat([cells_of(label, own).astype(object) for own in sources], ignore_index=True)
    ids = label.encode(cells) + 1 if label.binned else numbered(cells)[0]
    return Sets.from_sizes(ids, np.ones(len(ids), int), int(ids.max()) + 1)


def tokens_of(schema: Schema, *sources: Records) -> Tokens:
    ids, names = Sets.numbering([schema.layout.item_keys(own.names) for own in sources])
    new_ids = np.split(ids.ids, ids.offsets[1:-1])
    sets = (own.sets.without_quantities() for own in sources)
    rows = Sets.stack(
        [own.renumber(new, len(names)) for own, new in zip(sets, new_ids, strict=True)]
    )
    first_bin = rows.width
    for label in sorted(schema.labels, key=lambda label: label.binned):
        rows = rows.beside(label_tokens(label, sources))
        first_bin = first_bin if label.binned else rows.width
    ends = np.cumsum([len(own.sets) for own in sources])
    places = np.arange(len(rows))
    parts = np.split(places, ends[:-1])
    train, test, synthetic = map(rows.take, parts)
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
    error = auc_error(len(members), len(outsiders))
    return Check(float(max(aucs)), 0.5, max(HIGHEST_AUC, 0.5 + STANDARD_ERRORS * error))


def few_hold(
    groups: Int[np.ndarray, " rows"], people: Int[np.ndarray, " rows"], width: int, floor: int
) -> Bool[np.ndarray, " width"]:
    holders = headcounts(groups, people, width)
    return (holders > 0) & (holders < floor)


class Twins(NamedTuple):
    """Equal rows have one number, in all three files.

    Attributes:
        in_train: For each number, how many people of the training file have such a row.
    """

    train: Int[np.ndarray, " _"]
    test: Int[np.ndarray, " _"]
    synthetic: Int[np.ndarray, " _"]
    in_train: Int[np.ndarray, " distinct"]
    in_test: Int[np.ndarray, " distinct"]

    @classmethod
    def of(cls, tokens: Tokens, train: Records, test: Records) -> "Twins":
        hashes = [metrics.row_hashes(own) for own in (tokens.train, tokens.test, tokens.synthetic)]
        numbers, distinct = pd.factorize(np.concatenate(hashes))
        sizes = [len(own) for own in hashes]
        ends = np.cumsum(sizes)
        trained, unseen, made = np.split(numbers, ends[:-1])
        return cls(
            train=trained,
            test=unseen,
            synthetic=made,
            in_train=headcounts(trained, people_of(train), len(distinct)),
            in_test=headcounts(unseen, people_of(test), len(distinct)),
        )


def people_of(records: Records) -> Int[np.ndarray, " rows"]:
    return np.arange(len(records.sets)) if records.people is None else records.people


def some(sets: Sets, chosen: Bool[np.ndarray, " rows"]) -> Sets:
    return sets.take(np.flatnonzero(chosen)[shuffled(int(chosen.sum()), ATTACKED_ROWS)])


def near_copies(scorer: Scorer, tokens: Tokens, synthetic: Records) -> Check | None:
    if len(scorer.schema.labels) < 2 and scorer.schema.items:
        sides = scorer.encode(synthetic).sets, scorer.test.sets
        return compare_shares(*(scorer.similarities(own) >= NEAR for own in sides))
    made, unseen = (
        metrics.nearest_similarity(some(own, own.sizes > 0), tokens.train)
        for own in (tokens.synthetic, tokens.test)
    )
    # Columns that seldom vary make all of a table's rows alike.
    least = max(NEAR, np.quantile(unseen, USUAL_LIKENESS))
    return compare_shares(made > least, unseen > least)


def rare_values(tokens: Tokens, people: Int[np.ndarray, " rows"], floor: int) -> Check | None:
    train = tokens.train
    is_rare = few_hold(train.ids, people[train.rows], train.width, floor)
    is_rare[tokens.first_bin :] = False
    sides = tokens.synthetic, tokens.test
    return compare_shares(*(own.keep(is_rare[own.ids]).sizes > 0 for own in sides))


def rare_numbers(schema: Schema, sources: Sequence[Records], floor: int) -> Check | None:
    """The check of the worst column. `sources` are the training, test and synthetic records."""
    checks = []
    for label in filter(lambda label: label.binned, schema.labels):
        train, test, made = (label.numbers_in(cells_of(label, own)) for own in sources)
        values, groups = np.unique(train, return_inverse=True)
        rare = values[few_hold(groups, people_of(sources[0]), len(values), floor)]
        checks.append(compare_shares(np.isin(made, rare), np.isin(test, rare)))
    return max(filter(None, checks), key=lambda check: check.value - check.limit, default=None)


def row_checks(tokens: Tokens, twins: Twins) -> dict[str, Check | None]:
    """A row that two people have is no one person's."""
    is_one_off, is_copied = twins.in_train == 1, np.zeros(len(twins.in_train), bool)
    is_copied[twins.synthetic] = True
    is_alone = twins.in_train + twins.in_test == 1
    is_member, is_outsider = is_alone[twins.train], is_alone[twins.test]
    checks = {
        "copies": compare_shares(is_one_off[twins.synthetic], is_one_off[twins.test]),
        "copied": compare_shares(
            is_copied[twins.train[is_member]], is_copied[twins.test[is_outsider]]
        ),
    }
    if is_member.any() and is_outsider.any():
        sides = some(tokens.train, is_member), some(tokens.test, is_outsider)
        checks["membership"] = membership(*sides, tokens.synthetic)
        revealed = (attacks.inferred(side, tokens.synthetic, tokens.first_label) for side in sides)
        checks["inference"] = compare_shares(*revealed)
    return checks


def why_no_comparison(twins: Twins) -> list[str]:
    test = twins.test
    if len(test) < FEWEST_UNSEEN_ROWS:
        return [
            f"There are only {len(test)} unseen rows, and a verdict needs {FEWEST_UNSEEN_ROWS}."
        ]
    is_one_off: np.ndarray = twins.in_test[test] == 1
    one_offs: np.ndarray = test[is_one_off]
    repeated = twins.in_train[one_offs] == 1
    if len(repeated) >= FEWEST_UNSEEN_ROWS and repeated.mean() > 0.5:
        return ["Most test rows are training rows. A verdict needs rows that were never seen."]
    return []


def judge(scorer: Scorer, train: Records, test: Records, synthetic: Records, floor: int) -> Verdict:
    tokens = tokens_of(scorer.schema, train, test, synthetic)
    twins = Twins.of(tokens, train, test)
    found = row_checks(tokens, twins) | {
        "near_copies": near_copies(scorer, tokens, synthetic),
        "rare_values": rare_values(tokens, people_of(train), floor),
        "rare_numbers": rare_numbers(scorer.schema, (train, test, synthetic), floor),
    }
    checks = {name: check for name in CHECKS if (check := found.get(name))}
    reasons = why_no_comparison(twins)
    for name, check in checks.items():
        if check.value > check.limit:
            title, meaning = CHECKS[name]
            reasons.append(
                f"{title}: {check.value:.3g}, where unseen real rows score {check.unseen:.3g}. "
                f"{meaning}"
            )
    return Verdict(checks, reasons)
