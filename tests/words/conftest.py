import pytest

from cddgen.words.corpus import read_corpus
from cddgen.words.presets import PRESETS
from cddgen.words.training import trainer_for
from tests.words.tiny import TINY_WORDS


@pytest.fixture(scope="package")
def iterated(text, tmp_path_factory):
    """The trainer, the work directory and the model of three rounds of GWR."""
    trainer = trainer_for(PRESETS.config("gwr_im", TINY_WORDS["gwr_im"]), read_corpus(text))
    workdir = tmp_path_factory.mktemp("run")
    return trainer, workdir, trainer.run(workdir, progress=False)
