"""Drops what only qualifies a skill: a level, a length of experience or a version."""

import re
from collections.abc import Iterable, Iterator

from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.merging import Merge
from cddgen.profiles.names import key_of, skill_name

# These bound the work on one name. No skill with its qualifiers comes near them.
LONGEST_NAME = 100
MOST_QUALIFIERS = 4

ROUGHLY = r"(?:over|at least|min|minimum|more than|less than|for)"
DURATION = rf"(?:{ROUGHLY} )?\d[\d.+ -]{{0,6}}(?:years?|yrs?|months?)"
DURATION_AROUND = re.compile(rf"^{DURATION}(?: of| in)? | {DURATION}$")
YEAR = r"(?:19|20)\d\d(?: ?r2)?"
DOTTED = r"\d\d?(?:\.(?:\d\d?|x))+"
VERSION = rf"(?:v|version )?(?:{YEAR}|{DOTTED}|\d\d?[gicx]?)\+?"
# "html5", "oracle 11g" and "sql server 2008/2012", but not "r3".
PRODUCT_VERSIONS = re.compile(rf"(?:(?<=\S\S)[ -]|(?<=[a-z+#]{{3}})){VERSION}(?:/{VERSION})*$")
CLEAR_VERSION = re.compile(rf" (?:v|version )?(?:{YEAR}|{DOTTED})\+?$")


class Trimmer:
    """`names` are those of the data. With the lexicon's, they show what is a skill by itself."""

    def __init__(self, lexicon: Lexicon, names: Iterable[str] = ()) -> None:
        self.lexicon = lexicon
        self.keys = set(map(lexicon.loose_key, names))

    def trim(self, name: str) -> Merge:
        """The bare skill, which is the name itself if nothing qualifies it."""
        reasons = []
        for _ in range(MOST_QUALIFIERS):
            if len(name) > LONGEST_NAME or self.lexicon.knows(name):
                break
            shorter = next((own for own in self._shortenings(name) if key_of(own.to)), None)
            if shorter is None:
                break
            name = shorter.to
            reasons.append(shorter.why)
        return Merge(name, ", ".join(dict.fromkeys(reasons)))

    def _shortenings(self, name: str) -> Iterator[Merge]:
        if (rest := DURATION_AROUND.sub("", name)) != name:
            yield Merge(skill_name(rest), "qualifier")
        for before, after, is_doubtful in self.lexicon.qualifiers if " " in name else ():
            if name.startswith(before) and name.endswith(after):
                rest = skill_name(name.removeprefix(before).removesuffix(after))
                if not is_doubtful or self._is_skill(rest):
                    yield Merge(rest, "qualifier")
        for ending, why in (
            (self.lexicon.product_ending, "qualifier"),
            (PRODUCT_VERSIONS, "version"),
        ):
            if (rest := ending.sub("", name)) != name and self._is_product(rest):
                yield Merge(rest, why)
        if (rest := CLEAR_VERSION.sub("", name)) != name and self._is_skill(rest):
            yield Merge(rest, "version")

    def _is_skill(self, name: str) -> bool:
        in_data = self.lexicon.loose_key(name) in self.keys and name not in self.lexicon.vague
        return in_data or self.lexicon.knows(name)

    def _is_product(self, name: str) -> bool:
        maker, _, rest = name.partition(" ")
        has_maker = maker in self.lexicon.vendors
        return self.lexicon.is_product(name) or (has_maker and self.lexicon.is_product(rest))
