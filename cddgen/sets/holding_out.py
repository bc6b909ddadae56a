"""Keeps some people back, to judge a generator by.

Each person's lot depends on nobody else's records, as differential privacy needs.
"""

import logging

import numpy as np
import pandas as pd
from jaxtyping import Bool, Float, UInt64

from cddgen.errors import UserError
from cddgen.files.cells import numbered
from cddgen.records.people import NO_KEY
from cddgen.records.reader import Data
from cddgen.records.records import Records
from cddgen.sets.metrics import quantities

HELD_OUT_SHARE = 0.2
ENOUGH_HELD_OUT = 8000  # The scores gain little from more rows than this.
log = logging.getLogger("cddgen")


def hashed(*columns: np.ndarray) -> UInt64[np.ndarray, " rows"]:
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed = pd.util.hash_array(mixed + pd.util.hash_array(column))
    return mixed


def texts_of(cells: pd.Series) -> np.ndarray:
    places, texts = numbered(cells)
    return np.array(texts, object)[places]


def fingerprints(records: Records) -> UInt64[np.ndarray, " rows"]:
    """Of the key of each record's person, or of the record itself where it has none."""
    sets, table, layout = records.sets, records.table, records.layout
    items = np.zeros(len(sets), np.uint64)
    names = hashed(np.array(records.names, object))
    np.add.at(items, sets.rows, hashed(names[sets.ids], quantities(sets)))
    contents = hashed(items, *(texts_of(table[name]) for name in layout.labels))
    if not layout.person:
        return contents
    keys = [texts_of(table[name]) for name in layout.person]
    is_blank = [pd.Series(key).str.casefold().isin(NO_KEY) for key in keys]
    return np.where(np.all(is_blank, axis=0), contents, hashed(*keys))


def lots(records: Records, seed: int) -> Float[np.ndarray, " rows"]:
    """A number from 0 to 1 for each record, the same for all those of one person."""
    people = np.arange(len(records.sets)) if records.people is None else records.people
    _, firsts, person_of_row = np.unique(people, return_index=True, return_inverse=True)
    own = fingerprints(records)[firsts]
    # People with equal records are counted off, or a common record would be held out whole.
    turns = pd.Series(own).groupby(own).cumcount().to_numpy()
    return (hashed(own, turns, np.full(len(own), seed)) / 2**64)[person_of_row]


def held_out(records: Records, share: float, seed: int) -> Bool[np.ndarray, " rows"]:
    return lots(records, seed) < share


class Split:
    """Data of which `fit` learns only a part. Once it has read them, both parts are here."""

    train: Records
    test: Records

    def __init__(self, whole: Data) -> None:
        self.whole = whole

    def hold_out(self, records: Records, seed: int, *, private: bool) -> Records:
        """Returns the part to learn."""
        # Under a guarantee, not even the share may depend on how many records there are.
        enough = 1 if private else ENOUGH_HELD_OUT / max(len(records.sets), 1)
        is_held = held_out(records, min(HELD_OUT_SHARE, enough), seed)
        if is_held.all() or not is_held.any():
            raise UserError("There are too few people to hold some out. Use fit and sample.")
        self.train = records.take(np.flatnonzero(~is_held))
        self.test = records.take(np.flatnonzero(is_held))
        log.info(f"Holding out {is_held.sum():,} of {len(is_held):,} records, to judge by.")
        return self.train
