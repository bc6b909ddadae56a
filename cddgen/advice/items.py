"""Reads a person's own words as the items of a model."""

import functools
from collections.abc import Iterator, Sequence
from typing import cast

from cddgen.advice import jobs
from cddgen.advice.answer import Named, Reading, Stance
from cddgen.advice.cv import CvReader, Line
from cddgen.advice.mentions import MentionFinder
from cddgen.advice.stances import Stances, heading_cue
from cddgen.errors import UserError

LONGEST_TEXT = 50_000
LONGEST_QUOTED = 80
JOBS_AND_PRODUCTS = ("chef",)
TITLE_LINES = 2  # A CV names the job in one of its first lines.


class ItemReader:
    def __init__(self, finder: MentionFinder) -> None:
        self.finder, self.english = finder, finder.english

    @functools.cached_property
    def cv_reader(self) -> CvReader:
        return CvReader(
            self.english,
            self.finder.lexicon,
            is_skill=lambda text: bool(self.finder.named(text)),
            heading_cue=functools.partial(heading_cue, english=self.english),
        )

    def independent_parts(self, text: str) -> list[str]:
        """A plain list falls into names, and the rows of a file share most of theirs."""
        if "\n" in text or ":" in text or "&" in text or text in self.finder.items:
            return [text]
        return [part.strip() for part in text.split(";") if part.strip()]

    def read(self, text: str) -> Reading:
        """Reads a name, a list, some sentences or a whole CV."""
        if len(text) > LONGEST_TEXT:
            raise UserError(
                f"A text has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}."
            )
        if items := self.finder.exactly_named(text):
            return Reading([Named(text, item) for item in items])

        lines = self.cv_reader.lines(text)
        names = [name for line in lines for name in self._names(line)]
        told = [line.text for line in lines if line.section != "ignored"]
        own_jobs = [job for line in told for job in jobs.titles(jobs.JOB, line)]
        openings = [job for line in told[:TITLE_LINES] for job in jobs.opening_title(line)]
        own_jobs += [job for job in openings if not self._is_skill(job)]
        names = [own for own in names if not is_job_title(own, own_jobs)]
        return Reading(
            names=names or [Named(shortened(text), "")],
            jobs=own_jobs,
            goals=[goal for line in told for goal in jobs.titles(jobs.GOAL, line)],
        )

    def _is_skill(self, text: str) -> bool:
        """A model of adverts may have "data analyst" among its skills."""
        is_job = text.lower().rpartition(" ")[2] in self.finder.lexicon.roles
        return not is_job and bool(self.finder.named(text))

    def _names(self, line: Line) -> Iterator[Named]:
        if line.section == "ignored":
            return
        mentions = self.finder.find(line.text)
        usual = line.section if line.section in ("wished", "denied") else "held"
        stances = Stances(line.text, mentions, usual, self.english).read()
        for (start, end, items), stance in zip(mentions, stances, strict=True):
            if stance != "ignored":
                typed = line.text[start:end].lstrip("-\u2013 ").rstrip(".")
                yield from (Named(typed, item, cast(Stance, stance)) for item in items or [""])


def is_job_title(named: Named, own_jobs: Sequence[str]) -> bool:
    """A "Pastry Chef" need not know the software of that name."""
    is_both = named.typed.lower() in JOBS_AND_PRODUCTS
    return is_both and any(job.endswith(named.typed) for job in own_jobs)


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTED else " ".join(text[:LONGEST_QUOTED].split()) + "..."
