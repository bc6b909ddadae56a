"""Advice as data. The table and the terminal only show it."""

import dataclasses
from collections.abc import Sequence

from cddgen.sets.suggestions import Suggestion


@dataclasses.dataclass(frozen=True, kw_only=True)
class ItemReading:
    """How a name, a list or a sentence was read: the model's items in it, and what was left."""

    typed: str
    items: Sequence[str] = ()
    unrecognized: Sequence[str] = ()


@dataclasses.dataclass(frozen=True, kw_only=True)
class TitleReading:
    """How a title was read that is no value of the label. `value` is None if it could not be."""

    typed: str
    value: str | None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Answer:
    """What was understood of one person, and what the model suggests for them."""

    readings: Sequence[ItemReading]
    title: TitleReading | None
    suggestion: Suggestion

    @property
    def unrecognized(self) -> list[str]:
        return [text for reading in self.readings for text in reading.unrecognized]

    @property
    def reworded(self) -> list[ItemReading]:
        """The readings whose items are not what was typed."""
        return [own for own in self.readings if own.items and list(own.items) != [own.typed]]
