"""Rows of ids, stored sparsely."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from jaxtyping import Bool, Float, Int

if TYPE_CHECKING:
    from scipy import sparse

QUANTITY_DECIMALS = 9  # So that 0.1 and 0.2 make 0.3.


@dataclasses.dataclass(frozen=True)
class Sets:
    """Row `r` holds `ids[offsets[r]:offsets[r + 1]]`: numbers below `width`.

    They are distinct in a set. A bag of words or n-grams may repeat them. `quantities`, if
    there are any, has one for each entry: never zero, and NaN where it is not known.
    """

    ids: Int[np.ndarray, " entries"]
    offsets: Int[np.ndarray, " rows_plus_one"]
    width: int
    quantities: Float[np.ndarray, " entries"] | None = None

    @classmethod
    def from_sizes(
        cls, ids: np.ndarray, sizes: np.ndarray, width: int, quantities: np.ndarray | None = None
    ) -> Sets:
        offsets = np.concatenate([[0], np.cumsum(sizes, dtype=int)])
        return cls(ids.astype(np.int32), offsets, width, quantities)

    @classmethod
    def from_pairs(
        cls,
        rows: np.ndarray,
        ids: np.ndarray,
        count: int,
        width: int,
        quantities: np.ndarray | None = None,
    ) -> Sets:
        """Builds `count` sorted rows from (row, id) pairs, in any order and with repeats.

        The quantities of a repeated pair add up. Where they make zero, it is absent.
        """
        stride = max(width, 1)
        keys = rows.astype(np.int64) * stride + ids
        if quantities is None:
            keys = np.sort(keys)
            keys = keys[np.diff(keys, prepend=-1) > 0]
        else:
            keys, places = np.unique(keys, return_inverse=True)
            sums = np.bincount(places, quantities).astype(float).round(QUANTITY_DECIMALS)
            keys, quantities = keys[sums != 0], sums[sums != 0]
        rows, ids = np.divmod(keys, stride)
        return cls.from_sizes(ids, np.bincount(rows, minlength=count), width, quantities)

    @classmethod
    def empty(cls, count: int) -> Sets:
        return cls.from_sizes(np.zeros(0), np.zeros(count, int), 0)

    @classmethod
    def from_dense(cls, held: Bool[np.ndarray, "rows width"]) -> Sets:
        return cls.from_sizes(np.nonzero(held)[1], np.count_nonzero(held, axis=1), held.shape[1])

    @classmethod
    def from_padded(cls, padded: Int[np.ndarray, "rows slots"], width: int) -> Sets:
        """Slots that hold `width` or more are empty."""
        filled = padded < width
        return cls.from_sizes(padded[filled], filled.sum(axis=1), width)

    @classmethod
    def numbering(cls, bags: Sequence[Sequence[str]]) -> tuple[Sets, list[str]]:
        """The bags, in order and with repeats, as places in a list of their distinct strings."""
        places: dict[str, int] = {}
        ids = [places.setdefault(string, len(places)) for bag in bags for string in bag]
        return cls.from_sizes(np.array(ids), np.array(list(map(len, bags))), len(places)), [*places]

    @classmethod
    def stack(cls, parts: Sequence[Sets]) -> Sets:
        ids = np.concatenate([part.ids for part in parts])
        sizes = np.concatenate([part.sizes for part in parts])
        counted = [part.quantities for part in parts if part.quantities is not None]
        quantities = np.concatenate(counted) if len(counted) == len(parts) else None
        return cls.from_sizes(ids, sizes, parts[0].width, quantities)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Int[np.ndarray, " rows"]:
        return np.diff(self.offsets)

    @property
    def rows(self) -> Int[np.ndarray, " entries"]:
        """The row of each entry of `ids`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @property
    def places(self) -> Int[np.ndarray, " entries"]:
        """The position of each entry within its row."""
        return np.arange(len(self.ids)) - np.repeat(self.offsets[:-1], self.sizes)

    @property
    def counts(self) -> Int[np.ndarray, " width"]:
        """How many rows hold each id."""
        return np.bincount(self.ids, minlength=self.width)

    def take(self, rows: Int[np.ndarray, " chosen"]) -> Sets:
        starts = self.offsets[rows]
        sizes = self.offsets[rows + 1] - starts
        shifts = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
        entries = np.arange(len(shifts)) + shifts
        return Sets.from_sizes(self.ids[entries], sizes, self.width, self._quantities_at(entries))

    def _quantities_at(self, entries: np.ndarray) -> np.ndarray | None:
        return None if self.quantities is None else self.quantities[entries]

    def keep(self, entries: Bool[np.ndarray, " entries"]) -> Sets:
        sizes = np.bincount(self.rows[entries], minlength=len(self))
        return Sets.from_sizes(self.ids[entries], sizes, self.width, self._quantities_at(entries))

    def without_quantities(self) -> Sets:
        return dataclasses.replace(self, quantities=None)

    def parts(self, widths: Sequence[int]) -> list[Sets]:
        """The reverse of `beside`: the same rows over each range of ids."""
        parts = []
        for first, stop in itertools.pairwise(itertools.accumulate(widths, initial=0)):
            own = self.keep((first <= self.ids) & (self.ids < stop))
            parts.append(dataclasses.replace(own, ids=own.ids - first, width=stop - first))
        return parts

    def merged(self, groups: Int[np.ndarray, " rows"]) -> Sets:
        """A row for each group, with all that the group's rows hold."""
        return Sets.from_pairs(groups[self.rows], self.ids, int(groups.max()) + 1, self.width)

    def highest(
        self, size: int, priorities: Float[np.ndarray, " entries"]
    ) -> Bool[np.ndarray, " entries"]:
        """Marks the `size` entries of each row that have the highest priorities."""
        order = np.lexsort((-priorities, self.rows))
        marked = np.zeros(len(self.ids), bool)
        marked[order] = self.places < size
        return marked

    def capped(self, size: int, priorities: Float[np.ndarray, " entries"]) -> Sets:
        return self.keep(self.highest(size, priorities))

    def renumber(self, new_ids: Int[np.ndarray, " width"], width: int) -> Sets:
        """Maps each id through `new_ids`, dropping those that map to -1."""
        ids = new_ids[self.ids]
        kept = ids >= 0
        quantities = self._quantities_at(kept)
        return Sets.from_pairs(self.rows[kept], ids[kept], len(self), width, quantities)

    def beside(self, other: Sets) -> Sets:
        """Joins two views of the same rows: `other`'s ids follow this one's."""
        rows = np.concatenate([self.rows, other.rows])
        ids = np.concatenate([self.ids, other.ids + self.width])
        return Sets.from_pairs(rows, ids, len(self), self.width + other.width)

    def named(self, names: Sequence[str]) -> list[list[str]]:
        """Each row's ids, as their `names`."""
        entries = np.array(names, object)[self.ids].tolist()
        return [entries[start:end] for start, end in itertools.pairwise(self.offsets.tolist())]

    def dense(self) -> Bool[np.ndarray, "rows width"]:
        held = np.zeros((len(self), self.width), bool)
        held[self.rows, self.ids] = True
        return held

    def matrix(self) -> sparse.csr_array:
        from scipy import sparse  # Sampling never needs SciPy, and starts sooner without it.

        ones = np.ones(len(self.ids), np.float32)
        parts = (ones, self.ids.copy(), self.offsets.astype(np.int32))
        return sparse.csr_array(parts, shape=(len(self), self.width))
