"""Finds where a line names skills, be it a list or a sentence."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cddgen.advice.english import English
from cddgen.advice.inflections import inflections
from cddgen.advice.settings import AdviceSettings
from cddgen.advice.spellings import SkillSpellings
from cddgen.files.cells import folded
from cddgen.profiles.compounds import parts_of
from cddgen.profiles.extraction import Extractor
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import JOINER, skill_name
from cddgen.profiles.splitting import BETWEEN_ENTRIES, Splitter
from cddgen.profiles.synonyms import with_aliases
from cddgen.words.model import Model as WordModel

# The model's own names may hold any mark, so they are sought between these first.
BETWEEN_NAMES = (re.compile(";"), re.compile("[;,|]"))
INNER_CAPITAL = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{4,20}+\b")
# "TS" in "JS and TS" is a skill, though by itself it could be anything.
LISTED_NEXT = re.compile(r"(?:,? (?:and|or) |, |/)([A-Z]{2,5}\b|[A-Z][a-z]{1,20}+(?! ?\w))")
SUBJECT = re.compile(r"\b[A-Z][a-z]{1,20}+(?= is\b)")  # As in "Rust is my favourite".
# These never run into the next word, though "I am", "no SQL" and "my SQL" all spell skills.
OWN_WORD = re.compile(r"\b([Ii]|[Nn]ot?|my) ")
WHOLE = "\0"  # Stands for a name that the model lacks, and whose words it must not claim.


class Mention(NamedTuple):
    """`items` is empty for what looks like a skill that the model lacks."""

    start: int
    end: int
    items: Sequence[str]


def kept_apart(prose: str) -> str:
    return OWN_WORD.sub(r"\1~", prose)


def pieces(text: str, marks: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Where the texts between the marks stand, less the spaces around them."""
    start = 0
    for end, following in [*(mark.span() for mark in marks.finditer(text)), (len(text), 0)]:
        if piece := text[start:end].strip():
            first = text.index(piece, start)
            yield first, first + len(piece)
        start = following


class Claims:
    """Mentions that do not overlap. The first to claim a stretch of the line has it."""

    def __init__(self, line: str) -> None:
        self.taken = bytearray(len(line))
        self.mentions: list[Mention] = []

    def is_free(self, start: int, end: int) -> bool:
        return self.taken.find(1, start, end) < 0

    def add(self, start: int, end: int, items: Sequence[str]) -> None:
        if self.is_free(start, end):
            self.taken[start:end] = b"\1" * (end - start)
            self.mentions.append(Mention(start, end, items))


class MentionFinder:
    """`items` gives the model's item for each name, the commonest first.

    `edits` are the skills' rows of a mapping.
    """

    def __init__(
        self,
        items: Mapping[str, str],
        edits: Mapping[str, str],
        word_model: WordModel | None,
        lexicon: Lexicon,
        english: English,
        settings: AdviceSettings,
    ) -> None:
        self.items, self.edits, self.word_model = items, edits, word_model
        self.lexicon, self.english, self.settings = lexicon, english, settings
        self.by_folded = {folded(name): item for name, item in reversed(list(items.items()))}
        self.splitter = Splitter(lexicon, settings, edited=edits)

    # Queries that spell every item as the model does need none of these three.
    @functools.cached_property
    def spellings(self) -> SkillSpellings:
        return SkillSpellings(list(self.items), self.lexicon, self.settings, self.word_model)

    @functools.cached_property
    def extractor(self) -> Extractor:
        """Gives each spelling in prose a name that `named` knows."""
        names = [own for own in map(skill_name, reversed(list(self.items))) if own]
        spellings = dict(zip(names, names, strict=True))
        spellings = with_aliases(spellings, self.lexicon) | spellings
        spellings |= {old: old for old, new in self.edits.items() if old and self.named(new)}
        inflected = {
            form: name
            for spelling, name in spellings.items()
            if not self._is_ordinary(spelling)
            for form in inflections(spelling, self.english)
        }
        whole = {name: WHOLE for name in self.english.whole_names if " " in name}
        return self._extractor(whole | inflected | spellings)

    @functools.cached_property
    def foreign_extractor(self) -> Extractor:
        """Knows the skills of the word lists, whether the model has them or not."""
        aliases = (name for names in self.lexicon.names_of.values() for name in names)
        names = sorted({*aliases, *self.english.products})
        return self._extractor(dict(zip(names, names, strict=True)))

    def _extractor(self, dictionary: Mapping[str, str]) -> Extractor:
        kept = {own: name for own, name in dictionary.items() if own not in self.english.ordinary}
        return Extractor(kept, self.lexicon, self.settings)

    def exactly_named(self, text: str) -> list[str]:
        """The items of a name as the model or the mapping spells it, in any letter case."""
        if text in self.items:
            return [self.items[text]]
        edited = self.edits.get(skill_name(text)) if self.edits else None
        names = map(folded, [text] if edited is None else edited.split(JOINER))
        return [self.by_folded[name] for name in names if name in self.by_folded]

    def named(self, text: str) -> list[str]:
        """The items of a name in any spelling."""
        if (items := self.exactly_named(text)) or skill_name(text) in self.edits:
            return items
        if len(text) > self.settings.longest_entry_characters:
            return []
        name = None if OWN_WORD.match(text) else self.spellings.find(text)
        return [self.items[name]] if name else []

    def _is_ordinary(self, name: str) -> bool:
        is_everyday = name in self.english.ordinary or name in self.lexicon.ambiguous
        return is_everyday or self.lexicon.says_little(name)

    def find(self, line: str) -> list[Mention]:
        """In the order of the line."""
        claims = Claims(line)
        entries = set(self.splitter.split(line).entries)
        for marks in BETWEEN_NAMES:
            for start, end in pieces(line, marks):
                name = line[start:end]
                if not self._is_ordinary(folded(name)) or skill_name(name) in entries:
                    self._claim(claims, start, end, self.exactly_named(name))

        unread: list[tuple[int, int]] = []
        for start, end in pieces(line, BETWEEN_ENTRIES):
            if claims.is_free(start, end):
                name = skill_name(line[start:end])
                # As in "IT: Word, Excel" and "Java (learning)".
                is_aside = line[end : end + 1] in (":", ")")
                if is_aside and name not in self.lexicon.ambiguous and self._is_ordinary(name):
                    continue
                if name in entries:
                    unread += self._read_entry(claims, line, start, end)
                elif name and not self._is_ordinary(name) and len(name) > 2:
                    self._claim(claims, start, end, self.named(line[start:end]))

        self._read_prose(claims, line, line, 0)
        for start, end in unread:
            # An entry opens no sentence, so the capital of "Excel macros" counts.
            self._read_prose(claims, line, f"and {line[start:end]}", start - len("and "))
            claims.add(start, end, [])
        self._read_capitals(claims, line)
        if skill_name(line) not in entries:
            for _, start, end, _ in self.foreign_extractor.mentions(kept_apart(line)):
                if claims.is_free(start, end):
                    claims.add(start, end, self.named(line[start:end]))
        return sorted(claims.mentions)

    def _read_capitals(self, claims: Claims, line: str) -> None:
        """A capital in the right place vouches for a typo, or for a word with other meanings."""
        for word in INNER_CAPITAL.finditer(line):
            if claims.is_free(*word.span()) and not self._is_ordinary(word[0].lower()):
                self._claim(claims, *word.span(), self.named(word[0]))
        for word in SUBJECT.finditer(line):
            if word[0].lower() in self.lexicon.ambiguous:
                self._claim(claims, *word.span(), self.named(word[0]))
        for own in [own for own in claims.mentions if own.items]:
            if (after := LISTED_NEXT.match(line, own.end)) and claims.is_free(*after.span(1)):
                self._claim(claims, *after.span(1), self.named(after[1]))

    def _claim(self, claims: Claims, start: int, end: int, items: Sequence[str]) -> None:
        if items:
            claims.add(start, end, items)

    def _read_entry(
        self, claims: Claims, line: str, start: int, end: int
    ) -> Iterator[tuple[int, int]]:
        """Claims an entry of a list, or its parts, as in "java/sql". It yields the others."""
        entry = line[start:end]
        if items := self.named(entry):
            claims.add(start, end, items)
            return
        name = skill_name(entry)
        if self.lexicon.loose_key(name) in self.lexicon.doubtful_aliases:  # "A/R" has no R.
            claims.add(start, end, [])
            return
        parts = [entry] if self.lexicon.knows(name) else parts_of(entry, self.lexicon)
        found = [self.named(part) if len(parts) > 1 else [] for part in parts]
        for part, items in zip(parts, found, strict=True) if any(found) else [(entry, [])]:
            first = line.find(part, start, end)
            if first < 0 or not part:
                continue
            start = first + len(part)
            if items:
                claims.add(first, start, items)
            elif not self.english.cue.search(part):
                yield first, start

    def _read_prose(self, claims: Claims, line: str, prose: str, shift: int) -> None:
        """`shift` is where `prose` starts in the line."""
        for name, start, end, _ in self.extractor.mentions(kept_apart(prose)):
            start, end = start + shift, end + shift
            typed = line[start:end]
            if name == WHOLE:
                claims.add(start, end, self.named(typed))
            else:
                is_edited = skill_name(typed) in self.edits
                self._claim(claims, start, end, self.named(typed if is_edited else name))
