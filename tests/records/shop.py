"""Made-up baskets, and ways to read them back from a file's text."""

import random
import re
import shlex

import pytest

from cddgen import UserError
from cddgen.cli.options import Parser
from cddgen.cli.sets import add_reading
from cddgen.records.options import ReadOptions
from cddgen.records.reader import read_sets

GOODS = ["tea", "rye bread", "jam", "rice", "soap", "olive oil", "salt", "eggs", "kale", "figs"]


def baskets(count=40, goods=GOODS, sizes=(1, 5)):
    rng = random.Random(count)
    return [rng.sample(goods, rng.randint(*sizes)) for _ in range(count)]


def lines(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def sets_of(records):
    return list(map(set, records.sets.named(records.names)))


def read(folder, text, name="data.csv", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return read_sets(folder / name, ReadOptions(**options))


def advice(folder, text, **options):
    """What each set of flags in the refusal reads, as the command would take them."""
    with pytest.raises(UserError) as refusal:
        read(folder, text, **options)
    parser = Parser()
    add_reading(parser)
    readings = {}
    for flags in re.findall(r"^With (.*)", str(refusal.value), re.MULTILINE):
        given = vars(parser.parse_args(shlex.split(flags))) | {"types": None}
        readings[flags] = sets_of(read(folder, text, **given))
    return readings
