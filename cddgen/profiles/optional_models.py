"""The optional models that help to read raw text, given as they are or by path."""

import os

from cddgen.files.atomic import StrPath
from cddgen.titles import model as titles
from cddgen.words import model as words

type Titles = titles.Model | StrPath | None
type Words = words.Model | StrPath | None


def title_model(given: Titles) -> titles.Model | None:
    return titles.load(given) if isinstance(given, str | os.PathLike) else given


def word_model(given: Words) -> words.Model | None:
    return words.load(given) if isinstance(given, str | os.PathLike) else given
