"""Chooses the items of a private model: from a public list, or among those that many hold."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.records.records import Records, qualified
from cddgen.records.schema import ItemList
from cddgen.records.sets import Sets
from cddgen.sets.methods.private import releases
from cddgen.sets.methods.private.budget import ITEM_ROUNDS, Budget
from cddgen.sets.methods.shared_fields import missing_markers

LEAST_WEIGHT = 0.1  # What one holder adds to an item, in a set of a hundred.


@dataclasses.dataclass(frozen=True)
class Entry:
    """An item of one list. A lone list's name is empty."""

    list: str
    item: str

    @property
    def name(self) -> str:
        return qualified(self.list, self.item) if self.list else self.item


def by_person(records: Records, sets: Sets) -> Sets:
    return sets if records.people is None else sets.merged(records.people)


def public_entries(records: Records, vocabulary: Sequence[str]) -> list[Entry]:
    """Among several lists, "COLUMN=item" is for one, and any other name is for each."""
    lists = [name for name, _ in records.lists()]
    entries = []
    for line in vocabulary:
        named = [name for name in lists if name and line.startswith(qualified(name, ""))]
        entries += [
            Entry(name, line.removeprefix(qualified(name, "")) if named else line)
            for name in named or lists
        ]
    return entries


def first_of_each(entries: Sequence[Entry], keep_case: bool) -> dict[str, Entry]:
    """Of the spellings of one item, the first is kept."""
    spellings: dict[str, Entry] = {}
    for entry in entries:
        spellings.setdefault(entry.name if keep_case else entry.name.casefold(), entry)
    return spellings


def heaviest_first(
    entries: Sequence[Entry], weights: Float[np.ndarray, " entries"], least: float
) -> list[Entry]:
    """The order of the data would tell of single records, so noise alone breaks ties."""
    return [entries[place] for place in np.argsort(-weights)[: np.sum(weights > least)]]


def held_in_vocabulary(
    records: Records, vocabulary: Sequence[str], budget: Budget, keep_case: bool
) -> list[Entry]:
    """A vocabulary can be far longer than the data needs. What seems unheld is left out."""
    entries = first_of_each(public_entries(records, vocabulary), keep_case)
    places = {key: place for place, key in enumerate(entries)}
    keys = records.names if keep_case else map(str.casefold, records.names)
    ids = np.array([places.get(key, -1) for key in keys], int)
    held = by_person(records, records.sets.renumber(ids, len(places)))
    deviation = budget.noise("vocabulary")
    weights = releases.denoised(releases.noisy_weights(held, deviation), deviation)
    return heaviest_first(list(entries.values()), weights, LEAST_WEIGHT)


def widely_held(
    records: Records, budget: Budget, floor: int, markers: Sequence[str]
) -> list[Entry]:
    """`records` keeps each spelling apart: one person could tip which is the commonest."""
    entries = [Entry(name, item) for name, own in records.lists() for item in own.names]
    no_answers = {marker.casefold() for marker in markers}
    is_done = np.array([entry.item.casefold() in no_answers for entry in entries], bool)
    held, found = by_person(records, records.sets), []
    for _ in range(ITEM_ROUNDS):
        weights = releases.noisy_union(releases.without(held, is_done), budget, "vocabulary", floor)
        found += heaviest_first(entries, weights, 0)
        is_done |= weights > 0
    return found


def in_header_order(records: Records, items: Sequence[str]) -> Sequence[str]:
    places = {name.casefold(): place for place, name in enumerate(records.names)}
    if records.layout.by_place:
        return [*records.names, *(item for item in items if item not in places)]
    return sorted(items, key=lambda item: places.get(item.casefold(), len(places)))


def item_lists(records: Records, entries: Sequence[Entry]) -> list[ItemList]:
    lists = []
    for name, own in records.lists():
        values = [entry.item for entry in entries if entry.list == name]
        if not values:
            where = f" of {name!r}" if name else ""
            raise UserError(
                f"No item{where} is held by enough people to stand out from the noise. Raise "
                "--epsilon, or give a --vocabulary that spells the items as the data does."
            )
        wide_order = in_header_order(own, values) if own.layout.kind == "wide" else []
        lists.append(ItemList(name=name or own.layout.items, values=values, wide_order=wide_order))
    return lists


def choose_items(
    config: ConfigDict, records: Records, vocabulary: Sequence[str] | None, budget: Budget
) -> list[ItemList]:
    if not budget.has_items:
        return []
    floor, keep_case = config.min_count, config.keep_case
    if vocabulary:
        entries = held_in_vocabulary(records, vocabulary, budget, keep_case)
    else:
        entries = widely_held(records, budget, floor, missing_markers(config))
    return item_lists(records, list(first_of_each(entries, keep_case).values()))
