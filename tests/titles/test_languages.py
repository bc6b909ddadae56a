import itertools

import pandas as pd
import pytest

import cddgen
from cddgen.titles.parsing import TitleParser, title_lists
from cddgen.titles.taxonomy.languages import language_of, own_words
from cddgen.titles.taxonomy.reading import read_taxonomy
from tests.titles.tiny import TINY_TITLES

NAMES = {
    "en": ["baker", "ship engineer", "nurse"],
    "nl": ["bakker", "machinist op zee", "verpleger"],
    "ru": ["пекарь", "судовой механик", "медсестра"],
    "zh": ["面包师", "轮机工程师", "护士"],
}


def table(names, first=0):
    return pd.DataFrame({"code": [str(first + n) for n in range(len(names))], "title": names})


def test_one_model_reads_each_language_that_it_is_given(cli, tmp_path):
    flags = [f"--set={name}={value}" for name, value in TINY_TITLES.items()]
    for language, names in NAMES.items():
        table(names).to_csv(tmp_path / f"{language}.csv", index=False)
        flags += ["--taxonomy", tmp_path / f"{language}.csv"]
    assert cli("titles", "train", *flags, "--out", tmp_path / "model")[0] == 0
    titles = ["Bakkers", "МЕХАНИК", "медсетра", "高级护士", "ship engineers"]
    coded = cddgen.titles.load(tmp_path / "model").normalize(titles)
    assert coded.occupation_1.tolist() == [NAMES["en"][n] for n in (0, 1, 2, 2, 1)]


def test_another_taxonomy_is_no_translation():
    with pytest.raises(cddgen.UserError, match="other codes than the first, such as '10'"):
        cddgen.titles.train([table(NAMES["en"]), table(NAMES["nl"], first=10)])


@pytest.mark.parametrize(
    ("names", "title", "terms"),
    [
        (["machinist op zee"], "kok op zee", "kok op zee"),
        (["thợ bàn", "thợ bán", "thợ bản"], "thợ bàn", "tho bàn"),
        (["chef d'équipe", "plombier", "maçon"], "chef d'equipe", "chef equipe"),
        (["machine op", "hr officer"], "hr op", "human resource operator"),
    ],
)
def test_english_rules_leave_another_language_alone(names, title, terms):
    taxonomy = read_taxonomy(table(list(itertools.islice(itertools.cycle(names), 60))))
    language = language_of(taxonomy, title_lists().entries("title_english"))
    assert TitleParser(own_words=own_words(language)).terms(title) == terms.split()
