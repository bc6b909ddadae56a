"""Reads a free-text title as a value of a model's label, or else as an occupation of O*NET."""

import collections
from collections.abc import Mapping, Sequence

from cddgen.advice.answer import TitleReading
from cddgen.advice.onet import Onet
from cddgen.advice.settings import AdviceSettings
from cddgen.advice.spellings import Spellings, spelt_out, title_key
from cddgen.files.cells import folded
from cddgen.profiles.lexicon import Lexicon
from cddgen.titles.model import Model as TitleModel


class TitleReader:
    """`edits` are the titles' rows of a mapping."""

    def __init__(
        self,
        values: Sequence[str],
        edits: Mapping[str, str],
        model: TitleModel | None,
        lexicon: Lexicon,
        settings: AdviceSettings,
        onet: Onet | None = None,
    ) -> None:
        self.edits, self.model, self.onet = edits, model, onet
        self.lexicon, self.settings = lexicon, settings
        self.by_folded = {folded(value): value for value in values}
        plain = {value: title_key(value, lexicon) for value in values}
        # Values such as "grade 1" and "grade 2" read alike, so neither can be meant loosely.
        uses = collections.Counter(plain.values())
        self.by_plain = {
            words: value for value, words in plain.items() if words and uses[words] == 1
        }
        self.spellings = Spellings(self.by_plain, lexicon, settings)

    def read(self, texts: Sequence[str], *, loosely: bool = True) -> dict[str, TitleReading]:
        """Words that may be no title at all are not read `loosely`, as a model of titles does."""
        found = {text: TitleReading(typed=text, value=self._by_spelling(text)) for text in texts}
        unread = [text for text, title in found.items() if title.value is None]
        coded = self._coded(unread) if loosely else {}
        for text in unread:
            occupations = coded.get(text, [])
            # A name that O*NET lists is surer than a model's guess within a narrower taxonomy.
            if self.onet and (code := self.onet.code_of(text, loosely=loosely)):
                others = [own for own in occupations if own[0] in self.onet.titles]
                occupations = [(code, self.onet.titles[code]), *others]
            found[text] = self._by_occupation(text, occupations)
        return found

    def _by_spelling(self, text: str) -> str | None:
        key = folded(text)
        if key in self.by_folded:
            return self.by_folded[key]
        if key in self.edits:
            return self.by_folded.get(folded(self.edits[key]))
        words = self.spellings.find(title_key(text, self.lexicon))
        return self.by_plain[words] if words else None

    def _coded(self, texts: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
        """The code and name of each title's likely occupations, the likeliest first."""
        if self.model is None or not texts:
            return {}
        ranks = range(1, self.settings.title_candidates + 1)
        titles = [spelt_out(text, self.lexicon) for text in texts]
        rows = self.model.normalize(titles, top=len(ranks)).to_dict("records")
        return {
            text: [
                (row[f"code_{rank}"], row[f"occupation_{rank}"])
                for rank in ranks
                # A small taxonomy has fewer occupations than were asked for.
                if folded(row.get(f"code_{rank}"))
                and row[f"confidence_{rank}"] >= self.settings.least_title_confidence
            ]
            for text, row in zip(texts, rows, strict=True)
        }

    def _by_occupation(self, text: str, coded: Sequence[tuple[str, str]]) -> TitleReading:
        for _, occupation in coded:
            if value := self._by_spelling(occupation):
                return TitleReading(typed=text, value=value)
        codes = (code for code, _ in coded if self.onet and code in self.onet.titles)
        return TitleReading(typed=text, code=next(codes, None))
