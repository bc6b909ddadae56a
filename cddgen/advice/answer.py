"""Advice as data. The table, the terminal and the page only show it."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from cddgen.profiles.names import JOINER
from cddgen.sets.suggestions import Suggestion

type Stance = Literal["held", "wished", "denied"]
type Understood = Literal["nothing", "little", "enough"]


class Named(NamedTuple):
    """A skill in a person's words. `item` is the model's name for it, or "" if it has none."""

    typed: str
    item: str
    stance: Stance = "held"


def unique(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))


def joined(names: Iterable[str]) -> str:
    """A name that would be read back wrongly is quoted, as in CSV."""

    def quoted(name: str) -> str:
        is_plain = JOINER not in name and not name.startswith('"')
        return name if is_plain else '"' + name.replace('"', '""') + '"'

    return JOINER.join(map(quoted, names))


@dataclasses.dataclass(frozen=True)
class Reading:
    """What a person's words say. `jobs` and `goals` may be the titles that they have and want."""

    names: Sequence[Named] = ()
    jobs: Sequence[str] = ()
    goals: Sequence[str] = ()

    @classmethod
    def joining(cls, parts: Sequence["Reading"]) -> "Reading":
        return cls(
            names=[name for part in parts for name in part.names],
            jobs=[job for part in parts for job in part.jobs],
            goals=[goal for part in parts for goal in part.goals],
        )

    def _items(self, stance: Stance, unless: Sequence[str] = ()) -> list[str]:
        items = (own.item for own in self.names if own.stance == stance)
        return unique(item for item in items if item not in unless)

    @functools.cached_property
    def held(self) -> list[str]:
        """A denial outweighs a mere mention."""
        return self._items("held", unless=self._items("denied"))

    @functools.cached_property
    def wished(self) -> list[str]:
        return self._items("wished", unless=self.held)

    @functools.cached_property
    def denied(self) -> list[str]:
        return self._items("denied", unless=self.wished)

    @functools.cached_property
    def unrecognized(self) -> list[str]:
        """What the person seems to hold, and the model lacks."""
        return unique(own.typed for own in self.names if not own.item and own.stance == "held")

    @functools.cached_property
    def reworded(self) -> list[Named]:
        return list(dict.fromkeys(own for own in self.names if own.item not in ("", own.typed)))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Technology:
    name: str
    in_demand: bool
    held: bool


@dataclasses.dataclass(frozen=True, kw_only=True)
class Occupation:
    """What O*NET says of a profession."""

    code: str
    title: str
    description: str
    preparation: str
    technologies: Sequence[Technology]
    tasks: Sequence[str]
    related: Sequence[str]


@dataclasses.dataclass(frozen=True, kw_only=True)
class TitleReading:
    """A title as the label's `value`, or else as O*NET's `code`. Both are None if it is neither."""

    typed: str
    value: str | None = None
    code: str | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Answer:
    """What was understood of one person, and what is suggested for them.

    Attributes:
        title: The profession that the advice is for, if one was named.
        suggestion: The model's advice. It is empty where there is nothing to base it on.
        occupation: O*NET's advice, which takes the place of the model's items.
    """

    reading: Reading
    understood: Understood
    title: TitleReading | None
    suggestion: Suggestion
    occupation: Occupation | None
