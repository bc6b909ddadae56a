"""Finds a table's columns by what their names say."""

import re
from collections.abc import Sequence

from cddgen.files.cells import folded


def columns_like(
    names: Sequence[str], *, exactly: Sequence[str] = (), containing: str | None = None
) -> list[str]:
    """The column with the first of the `exactly` names, or else all that match a pattern."""
    for wanted in exactly:
        if found := [name for name in names if folded(name) == folded(wanted)]:
            return found
    return [name for name in names if containing and re.search(containing, folded(name))]
