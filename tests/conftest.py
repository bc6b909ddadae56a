import pytest
from hypothesis import HealthCheck, settings

import cddgen
from cddgen.cli.main import main
from experiments.made_up import corpus as made_up_text
from experiments.made_up import jobs as made_up_jobs
from experiments.made_up import skills as made_up
from tests.titles.tiny import TINY_TITLES
from tests.words.tiny import TINY_WORDS

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def profiles():
    return made_up.profiles(2000)


@pytest.fixture(scope="session")
def unseen():
    return made_up.profiles(1000, seed=1)


@pytest.fixture(scope="session")
def model(profiles):
    return cddgen.fit(profiles, labels="label", progress=False)


@pytest.fixture(scope="session")
def model_path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "model"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def text():
    return made_up_text.lines(3000)


@pytest.fixture(scope="session")
def word_model(text):
    return cddgen.words.train(text, settings=TINY_WORDS["default"], progress=False)


@pytest.fixture(scope="session")
def title_model():
    return cddgen.titles.train(made_up_jobs.taxonomy(), settings=TINY_TITLES, progress=False)


@pytest.fixture
def cli(capsys):
    def run(*words):
        try:
            main([str(word) for word in words])
            code = 0
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run
