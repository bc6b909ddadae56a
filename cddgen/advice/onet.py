"""What O*NET says of a profession that a model's data lacks."""

import collections
import functools
import logging
from collections.abc import Callable, Container, Iterator, Sequence

import pandas as pd

from cddgen.advice.answer import Occupation, Technology
from cddgen.advice.settings import AdviceSettings
from cddgen.advice.spellings import Spellings, title_key
from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.profiles.lexicon import Lexicon
from cddgen.profiles.names import skill_name
from cddgen.titles.taxonomy import onet
from cddgen.titles.taxonomy.onet_download import locate
from cddgen.titles.taxonomy.release import Release, is_release

TASKS_SHOWN, RELATED_SHOWN = 6, 5
# How strongly each kind of name points to its occupation.
MAIN_WEIGHT, REPORTED_WEIGHT, OTHER_WEIGHT, IN_MAIN_TITLE_WEIGHT = 100, 2, 1, 4
BROAD_WEIGHT = 3
MOST_OCCUPATIONS = 8
SHORTEST_WITH_TYPO = 7
HOT_WEIGHT = 3
COMMON_SHARE = 0.2
PREPARATION = {
    "1": "Job Zone 1 of 5: little or no preparation needed",
    "2": "Job Zone 2 of 5: some preparation needed",
    "3": "Job Zone 3 of 5: medium preparation needed",
    "4": "Job Zone 4 of 5: considerable preparation needed",
    "5": "Job Zone 5 of 5: extensive preparation needed",
}
log = logging.getLogger("cddgen")


class Tables:
    """Each occupation's cells in a column. They are empty where the database lacks the column."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self.table = functools.cache(self._table)

    def _table(self, names: tuple[str, ...]) -> pd.DataFrame | None:
        table = onet.find_table(self.release, names)
        if table is None:
            log.warning("%s has no file %s.", self.release.path, onet.either(names))
        return table

    def cells(self, names: tuple[str, ...], column: Sequence[str]) -> dict[str, list[str]]:
        found = collections.defaultdict[str, list[str]](list)
        table = self.table(names)
        if table is not None and not set(column).isdisjoint(table.columns):
            for code, cell in onet.coded_cells(table, column):
                found[code].append(cell)
        return found


class Onet:
    """`source` is O*NET's database as a folder or a zip file, or "onet" to download it."""

    def __init__(self, source: StrPath, lexicon: Lexicon, settings: AdviceSettings) -> None:
        path = locate(source)
        if not is_release(path) or not (release := Release(path)).find(onet.OCCUPATIONS):
            raise UserError(
                f"{path} is not O*NET's database. Give its folder or zip file, which holds "
                "'Occupation Data', or the word 'onet' to download it."
            )
        self.lexicon, self.settings, self.tables = lexicon, settings, Tables(release)
        titles = self.tables.cells((onet.OCCUPATIONS,), ["Title"])
        self.titles = {code: own[0] for code, own in titles.items()}
        self.details = functools.cache(self._details)

    @functools.cached_property
    def common_names(self) -> dict[str, list[str]]:
        return self.tables.cells(onet.REPORTED_TITLES, onet.REPORTED_TITLE)

    @functools.cached_property
    def votes(self) -> dict[str, collections.Counter[str]]:
        """By the key of a name, how strongly it points to each occupation."""
        votes = collections.defaultdict[str, collections.Counter[str]](collections.Counter)
        key_of = functools.cache(lambda name: title_key(name, self.lexicon))
        for weight, names in (
            (MAIN_WEIGHT, {code: [title] for code, title in self.titles.items()}),
            (REPORTED_WEIGHT, self.common_names),
            (OTHER_WEIGHT, self.tables.cells(onet.OTHER_TITLES, onet.OTHER_TITLE)),
        ):
            for code in self.titles.keys() & names.keys():
                parts = (part for name in names[code] for part in onet.BRACKETS.split(name))
                for key in set(map(key_of, filter(None, parts))) - {""}:
                    votes[key][code] += weight
        return dict(votes)

    @functools.cached_property
    def spellings(self) -> Spellings:
        common = [*self.titles.values(), *(n for own in self.common_names.values() for n in own)]
        keys = {title_key(name, self.lexicon) for name in common} & self.votes.keys()
        return Spellings(sorted(keys), self.lexicon, self.settings)

    def code_of(self, title: str, *, loosely: bool = True) -> str | None:
        """The occupation that lists a title: if `loosely`, but for a typo or a word in front."""
        if title in self.titles:
            return title
        key = title_key(title, self.lexicon)
        if loosely and key not in self.votes:
            meant = self.spellings.find(key) if len(key) >= SHORTEST_WITH_TYPO else None
            key = meant or self._without_first_word(key)
        votes = self.votes.get(key)
        if not votes or key in self.lexicon.roles:
            return None

        def weight(code: str) -> int:
            is_broad = code.endswith(".00")
            is_in_title = self._shared_words(key, code) == len(key.split())
            return votes[code] + is_in_title * (IN_MAIN_TITLE_WEIGHT + BROAD_WEIGHT * is_broad)

        # O*NET has no tasks or technologies for the likes of "Social Workers, All Other".
        described = [code for code in votes if not self.titles[code].endswith("All Other")]
        code = max(sorted(described or votes), key=weight)
        if votes[code] >= MAIN_WEIGHT:
            return code
        # A "teacher" is any of thirty, and urologists are not the only "owners".
        is_vague = " " not in key and len(votes) > 1 and not self._shared_words(key, code)
        is_obscure = votes[code] == OTHER_WEIGHT and not self._shared_words(key, code)
        if is_vague or len(votes) > MOST_OCCUPATIONS or (is_obscure and not loosely):
            return None
        return code

    def _shared_words(self, key: str, code: str) -> int:
        return len(set(key.split()) & set(title_key(self.titles[code], self.lexicon).split()))

    def _without_first_word(self, key: str) -> str:
        """A "night electrician" is an electrician, but a "data wrangler" herds no horses."""
        rest = key.partition(" ")[2]
        return rest if max(self.votes.get(rest, {}).values(), default=0) >= MAIN_WEIGHT else ""

    def _details(self, table: tuple[str, ...], *column: str) -> dict[str, list[str]]:
        return self.tables.cells(table, column)

    def occupation(
        self, code: str, top: int, held: Container[str], concept: Callable[[str], str]
    ) -> Occupation:
        """`held` has the `concept` of each skill of the person's. `top` others are listed."""
        technologies, lacking = [], 0
        for name, in_demand in self._technologies(code):
            is_held = any(concept(own) in held for own in self._short_names(name))
            lacking += not is_held
            if is_held or lacking <= top:
                technologies.append(Technology(name=name, in_demand=in_demand, held=is_held))
        related = self.details(("Related Occupations",), f"Related {onet.CODE}")[code]
        zone = "".join(self.details(("Job Zones",), "Job Zone")[code])
        return Occupation(
            code=code,
            title=self.titles[code],
            description="".join(self.details((onet.OCCUPATIONS,), "Description")[code]),
            preparation=PREPARATION.get(zone, zone and f"Job Zone {zone}"),
            technologies=technologies,
            tasks=self.details(onet.TASKS, *onet.TASK)[code][:TASKS_SHOWN],
            related=[self.titles[own] for own in related if own in self.titles][:RELATED_SHOWN],
        )

    def _technologies(self, code: str) -> list[tuple[str, bool]]:
        """Those in demand come first, and of the rest those that every office has come last.

        Otherwise a product ranks by how many of its kind the occupation uses.
        """
        names = self.details(onet.SOFTWARE, *onet.PRODUCT)[code]

        def column(*column_names: str) -> list[str]:
            cells = self.details(onet.SOFTWARE, *column_names)[code]
            return cells if len(cells) == len(names) else [""] * len(names)

        kinds = column("Commodity Title", "Element Name")
        sizes = collections.Counter(kinds)
        rows = zip(names, column("In Demand"), column("Hot Technology"), kinds, strict=True)
        ranks = {
            name: (
                in_demand != "Y",
                name in self.everywhere,
                -sizes[kind] * HOT_WEIGHT ** (hot == "Y"),
            )
            for name, in_demand, hot, kind in rows
        }
        return [(name, not ranks[name][0]) for name in sorted(ranks, key=ranks.__getitem__)]

    @functools.cached_property
    def everywhere(self) -> set[str]:
        used = self.details(onet.SOFTWARE, *onet.PRODUCT).values()
        uses = collections.Counter(name for names in used for name in set(names))
        return {name for name, count in uses.items() if count > COMMON_SHARE * len(self.titles)}

    def _short_names(self, product: str) -> Iterator[str]:
        """O*NET writes "Oracle Java", "Epic Systems" and "Amazon Web Services AWS software"."""
        words = product.removesuffix(" software").removesuffix(" Systems").split()
        names = [" ".join(words[first:]) for first in range(len(words))]
        if len(words) > 1 and words[-1].isupper() and not self.lexicon.knows(words[-1].lower()):
            names.append(" ".join(words[:-1]))
        return (name for name in map(skill_name, names) if name not in self.lexicon.vague)
