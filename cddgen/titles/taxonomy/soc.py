"""Codes of the US Standard Occupational Classification (SOC), in the ways that they are written."""

import re
from typing import NamedTuple

CODE = re.compile(r"\d\d-\d{4}(?:\.\d\d)?")  # As it is published.
# A suffix of one digit has lost its zero in a spreadsheet. A lone ".0" only marks a float.
WRITTEN = re.compile(
    r"(?P<major>\d\d)[-\u2010-\u2015\u2212 _.]?(?P<rest>\d{4})"
    r"(?:\.0|[-. ]?(?P<suffix>\d\d)|\.(?P<tens>\d))?"
)


class SocCode(NamedTuple):
    """`detailed` is SOC's own code, such as 29-1141. O*NET divides it by a two-digit `suffix`."""

    detailed: str
    suffix: str | None

    @property
    def onet(self) -> str:
        return f"{self.detailed}.{self.suffix or '00'}"


def detailed_group(code: str) -> str:
    """A published code without O*NET's suffix."""
    return code.strip().partition(".")[0]


def soc_code(text: str) -> SocCode | None:
    """Reads 29-1141.00, 29-1141, 291141 and the like. Anything else gives None."""
    match = WRITTEN.fullmatch(text)
    if match is None:
        return None
    suffix = match["tens"] + "0" if match["tens"] else match["suffix"]
    return SocCode(f"{match['major']}-{match['rest']}", suffix)
