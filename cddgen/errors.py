"""The one exception that means "the input or the request is wrong"."""

import difflib
from collections.abc import Iterable

SHOWN_CHOICES = 30


class UserError(ValueError):
    """A mistake that the user can mend. The command prints it without a traceback."""


def unknown(what: str, name: object, choices: Iterable[object]) -> UserError:
    """Builds the error for a name that is not among `choices`, nearest spellings first."""
    names = [str(choice) for choice in choices]
    if not names:
        return UserError(f"Unknown {what} {name!r}: there are none to choose from.")
    near = difflib.get_close_matches(str(name), names, n=3)
    shown = list(dict.fromkeys(near + names))[:SHOWN_CHOICES]
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return UserError(f"Unknown {what} {name!r}. Choose from: {', '.join(map(repr, shown))}{more}.")
