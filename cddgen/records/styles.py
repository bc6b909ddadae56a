"""How a column spells its numbers or its dates, so that new ones are spelt alike."""

import collections
import dataclasses
import itertools
import re
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pandas as pd
from jaxtyping import Float

from cddgen.files.cells import as_numbers

INSPECTED_TEXTS = 500
DECORATED = re.compile(r"-?([$£€¥₹] ?)?-?\d(?:[\d.,' ]*\d)?( ?[%$£€¥₹])?")
# The marks between thousands and before decimals. Where several fit, the first wins.
MARKS = (("", "."), (",", "."), ("", ","), (".", ","), (" ", ","), (" ", "."), ("'", "."))
ZONE = re.compile(r"(Z|[+-]\d\d(:?\d\d)?)\Z")
EPOCH = np.datetime64(0, "us")


@dataclasses.dataclass(frozen=True, kw_only=True)
class NumberStyle:
    """Such as "$1,200.50" or "12,5 %". Every number has `decimals` decimals at least."""

    type: ClassVar[str] = "number style"
    prefix: str = ""
    suffix: str = ""
    thousands: str = ""
    point: str = "."
    decimals: int = 0

    def plain(self, text: str) -> str:
        """The text without its marks, or "" where they are misplaced, as in the list "1,2"."""
        sign = "-" if text.startswith("-") else ""
        digits = text.removeprefix(sign).removeprefix(self.prefix).removesuffix(self.suffix)
        whole, point, fraction = digits.partition(self.point)
        if self.thousands and self.thousands in whole:
            if not re.fullmatch(rf"-?[1-9]\d?\d?({re.escape(self.thousands)}\d\d\d)+", whole):
                return ""
            whole = whole.replace(self.thousands, "")
        return "" if "." in whole else sign + whole + ("." if point else "") + fraction

    def read(self, texts: Sequence[str]) -> Float[np.ndarray, " texts"]:
        """NaN for each text that is not a number."""
        is_plain = self == NumberStyle(decimals=self.decimals)
        return as_numbers(texts if is_plain else list(map(self.plain, texts)))

    def spell(self, number: float) -> str:
        # Fifteen digits drop the noise that sums of floats leave.
        digits = np.format_float_positional(float(f"{abs(number):.15g}"), trim="-")
        whole, _, fraction = digits.partition(".")
        whole = f"{int(whole):,}".replace(",", self.thousands)
        fraction = fraction.ljust(self.decimals, "0")
        unsigned = self.prefix + whole + (self.point + fraction if fraction else "") + self.suffix
        return "-" + unsigned if number < 0 else unsigned


def some_of(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: 1 + len(texts) // INSPECTED_TEXTS]


def number_style(texts: Sequence[str]) -> NumberStyle:
    """The style that reads the most of a column's distinct texts."""
    texts = some_of(texts)
    found = filter(None, map(DECORATED.fullmatch, texts))
    affixes = collections.Counter((match[1] or "", match[2] or "") for match in found)
    prefix, suffix = max(affixes, key=affixes.__getitem__, default=("", ""))
    styles = [
        NumberStyle(prefix=prefix, suffix=suffix, thousands=thousands, point=point)
        for thousands, point in MARKS
    ]
    style = max(styles, key=lambda style: np.isfinite(style.read(texts)).sum())
    numbers = np.compress(np.isfinite(style.read(texts)), texts)
    decimals = [len(style.plain(text).partition(".")[2]) for text in numbers]
    # Only padding tells of a fixed length: "2.50" does, and "2.53" alone does not.
    is_padded = any(re.search(r"\.\d*0\Z", style.plain(text)) for text in numbers)
    return dataclasses.replace(style, decimals=min(decimals) if is_padded else 0)


@dataclasses.dataclass(frozen=True, kw_only=True)
class DateStyle:
    """What a `strptime` format leaves open.

    Attributes:
        unpadded: The directives that have no leading zero, such as "dm".
        fraction: The digits of a second.
        zone: The commonest offset from UTC, as it is spelt. Every time is written in it.
    """

    type: ClassVar[str] = "date style"
    unpadded: str = ""
    fraction: int = 6
    zone: str = ""
    capitals: bool = False

    def read(self, texts: Sequence[str], date_format: str) -> Float[np.ndarray, " texts"]:
        """Seconds since 1970 on the column's own clock, and NaN for each text that is no date."""
        cells = pd.Series(texts, dtype=str)
        cells = cells.mask(cells.isin(("now", "today")))  # pandas would read the time of day.
        times = pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)
        local = times.dt.tz_convert(pd.Timestamp(f"2000-01-01 00:00{self.zone}").tz or "UTC")
        since = local.dt.tz_localize(None).to_numpy("datetime64[us]") - EPOCH
        return since / np.timedelta64(1, "s")

    def spell(self, seconds: Float[np.ndarray, " dates"], date_format: str) -> list[str]:
        # strftime has no portable way to drop digits, so marks show where to.
        marked = re.sub(f"%(?=[{self.unpadded}])", "\1%", date_format) if self.unpadded else None
        marked = (marked or date_format).replace("%f", "%f\2").replace("%z", self.zone)
        times = pd.Series(EPOCH + np.round(seconds * 1e6).astype("timedelta64[us]"))
        extra = rf"\x010?|\d{{{max(6 - self.fraction, 0)}}}\x02"
        texts = times.dt.strftime(marked.replace("%Z", "UTC")).str.replace(extra, "", regex=True)
        return (texts.str.upper() if self.capitals else texts).tolist()


def date_style(texts: Sequence[str], date_format: str) -> DateStyle:
    """The style that writes the most of a column's distinct texts back as they are."""
    texts = some_of(texts)
    texts = np.compress(np.isfinite(DateStyle().read(texts, date_format)), texts).tolist()
    zones = collections.Counter(found[0] for found in map(ZONE.search, texts) if found)
    zone = max(zones, key=zones.__getitem__, default="") if "%z" in date_format else ""
    seconds = DateStyle(zone=zone).read(texts, date_format)
    choices = itertools.product(
        ("", "d", "dm", "HI", "dHI", "dmHI"),
        (6, 3, 2, 1) if "%f" in date_format else (6,),
        (False, True),
    )
    styles = [
        DateStyle(unpadded=unpadded, fraction=fraction, zone=zone, capitals=capitals)
        for unpadded, fraction, capitals in choices
    ]
    return max(styles, key=lambda own: len({*texts} & {*own.spell(seconds, date_format)}))
