"""Reads each row's skills, and says how it went."""

from cddgen.files.cells import folded
from cddgen.profiles.mapping import Edits
from cddgen.profiles.merging import Merge
from cddgen.profiles.optional_models import Words, word_model
from cddgen.profiles.skills import JOINER, Skills
from cddgen.profiles.splitting import Field, split_field

PAPER_LONGEST_SKILL = 15
LISTED, RESCUED = "parsed as a list", "rescued from prose"
EMPTY, FILLER, UNKNOWN = (
    f"without skills: {why}"
    for why in (
        "the field is empty",
        "only filler or dropped entries",
        "no known skill in the prose",
    )
)
DROPPED_EMPTY, DROPPED_LONG = (
    f"dropped: {why}" for why in ("no skills", f"a skill over {PAPER_LONGEST_SKILL} characters")
)


def as_published(cell: str) -> tuple[list[str], str]:
    """The paper's Appendix A."""
    pieces = cell.replace("\n", ",").replace(JOINER, ",").split(",")
    names = list(dict.fromkeys(filter(None, map(folded, pieces))))
    if not names:
        return [], DROPPED_EMPTY
    return names, DROPPED_LONG if max(map(len, names)) > PAPER_LONGEST_SKILL else LISTED


class RowReader:
    def __init__(self, cells: list[str], edits: Edits, given: list[str], words: Words) -> None:
        own = frozenset([*edits.skill, *given])
        self.fields: dict[str, Field] = {c: split_field(c, own) for c in dict.fromkeys(cells)}
        self.skills = Skills(
            [self.fields[cell] for cell in cells], edits.skill, given, word_model(words)
        )

    def read(self, cell: str, prose: str) -> tuple[list[str], str]:
        """A row's skills, and how they were found."""
        field = self.fields[cell]
        listed, sentences = self.skills.listed(field), f"{field.prose}\n{prose}".strip()
        found = list(dict.fromkeys(listed + self.skills.extractor.find(sentences)))
        if found:
            return found, LISTED if listed else RESCUED
        return found, UNKNOWN if sentences else FILLER if cell else EMPTY

    def mapping_rows(self) -> list[tuple]:
        skills = self.skills
        mine = dict(skills.merges)
        for name, to in skills.edits.items():
            if name not in mine or mine[name].to != to:
                mine[name] = Merge(to, "yours")
        rows = (("skill", name, to, skills.counts[name], why) for name, (to, why) in mine.items())
        return sorted(rows, key=lambda row: (row[2], -row[3], row[1]))
