import contextlib
import dataclasses
import signal

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cddgen import UserError
from cddgen.settings import Presets
from cddgen.signals import signals_handled
from cddgen.training import loop
from cddgen.training.phase import LossReport, Phase, Verdict
from cddgen.training.run import Run
from cddgen.training.run_record import RunRecord, run_version
from cddgen.training.trainer import Trainer

START = {"x": np.float32(0)}
PRESETS = Presets(
    {"default": {"method": "walk", "seed": 0, "rate": 1, "changed": 5, "added": 7}},
    earlier={1: {"default": {"changed": 4}}},
)


def step(key, state, batch, count):
    x = 0.9 * state["x"] + jax.random.normal(key) + batch.sum()
    return {"x": x}, LossReport(x)


def phases(batches=lambda chunk: np.full((3, 2), chunk, np.float32), **changes):
    first = Phase(name="first", step=step, batches=batches, chunks=4, chunk_steps=3, **changes)
    return [first, dataclasses.replace(first, name="second")]


def run_in(folder, planned, changes=None, restart=False):
    trainer = Trainer(
        presets=PRESETS,
        config=PRESETS.config("default", changes, version=run_version(folder, restart)),
        data_digest="digest",
        phases=planned,
        start=lambda: START,
        export=jax.device_get,
    )
    return trainer.run(folder, restart=restart, progress=False)


@pytest.fixture(autouse=True)
def save_every_chunk(monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)


@pytest.mark.parametrize("calls", [3, 6, 8])
def test_an_interrupted_run_resumes_exactly_without_repeating_work(tmp_path, calls):
    asked = []

    def batches(chunk):
        asked.append(chunk)
        if len(asked) == calls:
            raise KeyboardInterrupt
        return phases()[0].batches(chunk)

    with pytest.raises(KeyboardInterrupt):
        run_in(tmp_path, phases(batches))
    assert run_in(tmp_path, phases(batches)) == run_in(None, phases())
    assert len(asked) <= 10 + 2


def test_steps_count_across_phases_and_tensorboard_reads_them(tmp_path):
    run_in(tmp_path, phases(keep_every=2))
    assert Run(tmp_path).steps() == [6, 12, 18, 24]
    events = EventAccumulator(str(tmp_path / "metrics")).Reload()
    assert [event.step for event in events.Scalars("second/loss")] == [15, 18, 21, 24]


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_checkpoint(tmp_path):
    def batches(chunk):
        return np.full((3, 2), np.nan if chunk == 2 else 1, np.float32)

    with pytest.raises(UserError, match=r"by step 9: its loss is not finite.*step 6 is kept"):
        run_in(tmp_path, phases(batches))
    state, at = Run(tmp_path).restore(START)
    assert at.step == 6
    assert np.isfinite(state["x"])


def test_a_review_can_end_its_phase(tmp_path):
    run_in(
        tmp_path,
        phases(review=lambda state: (state, Verdict(LossReport(jnp.zeros(())), jnp.array(True)))),
    )
    assert Run(tmp_path).steps() == [3, 6]


def test_other_settings_are_refused_unless_restarting(tmp_path):
    run_in(tmp_path, phases(), {"rate": 1})
    with pytest.raises(UserError, match=r"differs in config\.rate"):
        run_in(tmp_path, phases()[:1], {"rate": 2})
    run_in(tmp_path, phases()[:1], {"rate": 2}, restart=True)
    assert Run(tmp_path).steps() == [12]


def test_a_folder_that_is_busy_or_someone_elses_is_refused(tmp_path):
    with Run(tmp_path / "run").locked(), pytest.raises(UserError, match="Another run"):
        run_in(tmp_path / "run", phases())
    with pytest.raises(UserError, match="something other than a cddgen run"):
        run_in(tmp_path, phases(), restart=True)


def test_a_finish_can_end_all_training(tmp_path):
    run_in(tmp_path, phases(finish=lambda state: (state, Verdict(LossReport(state["x"]), True))))
    assert Run(tmp_path).steps() == [12]


@pytest.mark.parametrize("stored", [{}, {"changed": 4}])
def test_a_run_of_an_earlier_format_resumes_with_the_values_that_it_had(tmp_path, stored):
    run_in(tmp_path, phases()[:1])
    RunRecord({"method": "walk", "seed": 0, "rate": 1} | stored, "digest", 1).write(tmp_path)
    for field in ("changed", "added"):
        with pytest.raises(UserError, match=rf"differs in config\.{field}"):
            run_in(tmp_path, phases(), {field: 5})
    no_first_phase = [dataclasses.replace(phases()[0], batches=pytest.fail), phases()[1]]
    assert run_in(tmp_path, no_first_phase) == run_in(None, phases())
    run_in(tmp_path, phases()[:1], restart=True)
    assert RunRecord.read(tmp_path).config["changed"] == 5


@pytest.mark.parametrize("files", ["run.json", "**/_CHECKPOINT_METADATA", "**/d/*", "**/*.ocdbt"])
def test_a_damaged_run_gets_a_message_and_a_restart_replaces_it(tmp_path, files):
    whole = run_in(tmp_path, phases()[:1])
    for path in tmp_path.glob(files):
        path.write_bytes(path.read_bytes()[:20])
    with pytest.raises(UserError, match=r"is damaged\. Give --overwrite"):
        run_in(tmp_path, phases()[:1])
    assert run_in(tmp_path, phases()[:1], restart=True) == whole


@pytest.mark.parametrize("stops", [True, False])
def test_a_signal_saves_the_chunk_before_its_handler_acts(tmp_path, monkeypatch, stops):
    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", float("inf"))
    saved = []

    def handle(number):
        saved.append(Run(tmp_path).steps())
        if stops:
            raise KeyboardInterrupt

    def batches(chunk):
        if chunk == 2 and not saved:
            signal.raise_signal(signal.SIGTERM)
        return phases()[0].batches(chunk)

    with signals_handled(handle), contextlib.suppress(KeyboardInterrupt):
        run_in(tmp_path, phases(batches))
    assert (saved, Run(tmp_path).steps()) == ([[6]], [6] if stops else [12, 24])
    assert run_in(tmp_path, phases()) == run_in(None, phases())
