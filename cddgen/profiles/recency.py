"""Puts a person's jobs in order, since CVs list them either way round."""

import re
from collections.abc import Mapping

START_KEYS = ("startdate", "start", "startsat", "from", "datefrom")
END_KEYS = ("enddate", "end", "endsat", "to", "dateto")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
# "2020-03" or "03/2020". A month that is written otherwise is not read, and the year decides.
MONTH = re.compile(r"\d{4}[-/](\d\d?)\b|(\d\d?)[-/.]\d{4}$")
ONGOING = (9999, 0)

Month = tuple[int, int]


def month_under(job: Mapping, keys: tuple[str, ...]) -> Month | None:
    for key, value in job.items():
        if str(key).casefold().replace("_", "") in keys and (year := YEAR.search(str(value))):
            month = MONTH.match(str(value))
            return int(year[0]), int(month[1] or month[2]) if month else 0
    return None


def latest_first(members: list) -> list:
    """By their ends and then their starts, if all are objects with a date; or else as they are."""
    periods = []
    for job in members:
        if not isinstance(job, dict):
            return members
        start, end = month_under(job, START_KEYS), month_under(job, END_KEYS)
        if not (start or end):
            return members
        periods.append((end or ONGOING, start or (0, 0)))
    order = sorted(range(len(members)), key=periods.__getitem__, reverse=True)
    return [members[n] for n in order]
