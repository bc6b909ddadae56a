"""From raw profiles to clean sets, and advice from a person's own words."""

from typing import TYPE_CHECKING

from cddgen.lazy import on_first_use

if TYPE_CHECKING:
    from cddgen.profiles.cleaning import Cleaned, clean

__all__ = ["Cleaned", "clean"]
__getattr__ = on_first_use(__name__, Cleaned="cleaning", clean="cleaning")
