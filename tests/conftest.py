from pathlib import Path

import jax
import pytest
from hypothesis import HealthCheck, settings

import cddgen
from experiments import made_up

jax.config.update("jax_num_cpu_devices", 2)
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
def shared():
    path = Path(__file__).parents[2] / "shared"
    if not path.is_dir():
        pytest.skip("the benchmark data is not beside the checkout")
    return path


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
