"""The optional models that help to read raw text, given as they are or by path."""

import os
from typing import TYPE_CHECKING, Union

import cddgen
from cddgen.files.atomic import StrPath

if TYPE_CHECKING:
    from cddgen import titles, words

Titles = Union["titles.Model", StrPath, None]
Words = Union["words.Model", StrPath, None]


def title_model(given: Titles) -> "titles.Model | None":
    return cddgen.titles.load(given) if isinstance(given, str | os.PathLike) else given


def word_model(given: Words) -> "words.Model | None":
    return cddgen.words.load(given) if isinstance(given, str | os.PathLike) else given
