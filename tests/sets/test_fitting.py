import chex
import pandas as pd
import pytest

import cddgen
from cddgen import UserError
from cddgen.sets.methods.registry import presets
from cddgen.training import loop
from cddgen.training.run import Run
from tests.helpers import TINY, coins, item_sets
from tests.sets.corrgan.tiny import TINY_GAN

QUICK = {
    "default": TINY,
    "paper": TINY_GAN | {"epochs": 3},
    "medgan": TINY_GAN | {"size_condition": False},
    "independent": {},
}
PHASES = {"default": 1, "paper": 2, "medgan": 2, "independent": 0}


def test_the_default_is_near_real_data_and_far_from_coin_flips(model, profiles, unseen):
    report = cddgen.evaluate(profiles, unseen, model=model, rows=5000)
    assert report["gap"]["detection_auc"] < 0.4
    assert report["gap"]["correlation_rmse"] < 0.2
    assert (report["synthetic"]["coverage"], report["synthetic"]["invented_items"]) == (1, 0)
    assert report["synthetic"]["label_accuracy"] > report["real"]["label_accuracy"] - 0.02


@pytest.mark.parametrize("preset", sorted(presets().named.keys() - {"private"}))
def test_each_preset_fits_few_rows_compiles_once_a_phase_and_saves(
    preset, profiles, tmp_path, monkeypatch
):
    chex.clear_trace_counter()
    monkeypatch.setattr(loop, "run_chunk", chex.assert_max_traces(loop.run_chunk, n=PHASES[preset]))
    labels = () if preset == "medgan" else "label"
    fitted = cddgen.fit(
        profiles[:30], labels=labels, preset=preset, settings=QUICK[preset], out=tmp_path / "m"
    )
    sample = cddgen.load(tmp_path / "m").sample(50)
    assert sample.equals(fitted.sample(50))
    assert list(sample) == ["label", "items"][not labels :]
    assert set().union(*item_sets(sample)) <= set().union(*item_sets(profiles[:30]))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_resumed_fit_equals_an_unbroken_one(preset, profiles, tmp_path, monkeypatch):
    options = {"labels": "label", "preset": preset, "settings": QUICK[preset] | {"seed": 3}}
    if preset == "default":
        options["settings"] |= {"max_steps": 300}
    unbroken, save = cddgen.fit(profiles[:200], **options), Run.save

    def save_then_die(run, state, at, keep):
        save(run, state, at, keep=keep)
        if at.phase == 1 and at.chunk == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(Run, "save", save_then_die)
    with pytest.raises(KeyboardInterrupt):
        cddgen.fit(profiles[:200], out=tmp_path / "m", **options)
    with pytest.raises(UserError, match="differs in data"):
        cddgen.fit(profiles[:199], out=tmp_path / "m", **options)
    resumed = cddgen.fit(profiles[:200], out=tmp_path / "m", **options)
    chex.assert_trees_all_equal(resumed.arrays, unbroken.arrays)


def test_a_diverging_fit_saves_no_model(profiles, tmp_path):
    with pytest.raises(UserError, match="not finite"):
        cddgen.fit(profiles, settings=TINY | {"learning_rate": 1e38}, out=tmp_path / "m")
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize("rows", [[["a"]], [["a", "b"]] * 6, [["a"], [], ["a", "b"]]])
def test_the_smallest_inputs(rows, tmp_path):
    options = {"settings": TINY | {"min_count": 1}, "workdir": tmp_path}
    cddgen.fit(rows, **options)  # The second call reads this one's checkpoint.
    drawn = cddgen.fit(rows, **options).sample(40)["items"]
    assert {len(row) for row in drawn} <= {len(row) for row in rows}


def test_types_of_a_dataframe_come_back():
    table = pd.DataFrame({"stars": [1, 2] * 5, "tea": [True, False] * 5, "milk": [False, True] * 5})
    sample = coins(table, labels="stars").sample(20)
    assert sample.dtypes.equals(table.dtypes)
    assert (sample.tea == (sample.stars == 1)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "papre"}, "Choose from: 'paper'"),
        ({"settings": {"widht": 3}}, "Unknown config field 'widht'. Choose from: 'width'"),
        ({"settings": {"width": "wide"}}, "takes a value like 0"),
        ({"settings": {"batch_size": 0}}, "above 0"),
        ({"seed": -1}, "not negative"),
        ({"settings": {"min_count": 5000}}, "all would be withheld"),
        ({"labels": "job"}, "Choose from: 'label', 'items'"),
    ],
)
def test_mistakes_name_the_choices(profiles, options, message):
    with pytest.raises(UserError, match=message):
        cddgen.fit(profiles, **options)
