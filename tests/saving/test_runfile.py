import errno
import io
import json
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.data.dataset import as_inputs
from core.errors import InputError
from core.experiment import Experiment
from core.limits import ENGINE
from core.optimizers import Optimizer
from core.runfile import load_run, read_run, run_to_bytes, save_run, weights_only
from core.training import advance, begin, fit

FORMAT_1 = Path(__file__).with_name("format-1.digits")
EVERYTHING = Experiment(
    layers="conv 2x5x5 stride=3, relu, dense 12, relu, dense 10",
    dropout=0.2,
    batch_norm=True,
    batch_size=32,
    steps=24,
    augment=0.5,
    weight_decay=0.001,
    schedule="cosine",
    rate_changes="5:0.02,15:0.005",
    seed=3,
)


def reopened(content, **options):
    return read_run(io.BytesIO(content), "mine.digits", **options)[0]


def contents(run, *, timed=True):
    """All that a run holds, in a form that == compares."""
    curve = run.curve if timed else run.curve[["loss", "accuracy"]]
    frames = [(step, values.tobytes()) for step, values in run.history]
    arrays = run.values.tobytes(), run.optimizer_state.tobytes(), curve.tolist(), frames
    facts = run.experiment, run.source, run.step, run.status, run.begun_from
    return arrays, facts, run.checks, run.validation, run.test


def edited(*, members=(), method=zipfile.ZIP_STORED, **header):
    """The sample file with other members, or other entries in its run.json."""
    result = io.BytesIO()
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(result, "w", method) as new:
        files = {name: old.read(name) for name in old.namelist()}
        files["run.json"] = json.dumps(json.loads(files["run.json"]) | header)
        for name, data in (files | dict(members)).items():
            if data is not None:
                new.writestr(name, data)
    return result.getvalue()


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


@pytest.fixture(scope="module")
def finished(small):
    return fit(EVERYTHING, small)


def test_a_saved_run_comes_back_whole_and_predicts_the_same(finished, small, tmp_path):
    save_run(finished, tmp_path / "mine.digits")
    opened, images = load_run(tmp_path / "mine.digits"), as_inputs(small.images)
    assert contents(opened) == contents(finished)
    assert np.array_equal(opened.model.probabilities(images), finished.model.probabilities(images))


@pytest.mark.parametrize("optimizer", Optimizer.kinds())
def test_training_on_from_files_equals_never_stopping(optimizer, small):
    experiment = EVERYTHING.changed(optimizer=optimizer)
    run = begin(experiment, small)
    for stop in 0, 7, 16:
        run = reopened(run_to_bytes(advance(run, small, until=stop)))
    never_stopped = fit(experiment, small)
    assert contents(fit(run, small), timed=False) == contents(never_stopped, timed=False)


def test_a_finished_run_trains_on_to_the_weights_of_a_longer_one(small):
    short = EVERYTHING.changed(schedule="constant", steps=10)
    longer = reopened(run_to_bytes(fit(short, small))).extended(14)
    assert np.array_equal(fit(longer, small).values, fit(short.changed(steps=24), small).values)


@pytest.mark.parametrize("settings", [{"lr": 1000, "optimizer": "sgd"}, {"init": 100}])
def test_a_diverged_run_can_be_handed_in_too(settings, small):
    run = fit(Experiment(layers="dense 20, relu, " * 20 + "dense 10", **settings), small)
    assert run.status == "diverged"
    assert contents(reopened(run_to_bytes(run))) == contents(run)


def test_training_on_refuses_other_data(small):
    run = reopened(run_to_bytes(begin(EVERYTHING, small)))
    with pytest.raises(InputError, match=r"learns from small\.csv"):
        fit(run, replace(small, images=small.images[::-1]))


def test_weights_only_is_far_smaller_and_keeps_the_weights(finished):
    content = run_to_bytes(weights_only(finished))
    assert len(content) < len(run_to_bytes(finished)) / 10
    assert np.array_equal(reopened(content).values, finished.values)


@pytest.mark.parametrize(
    ("name", "kept"), [("Zoë 手 <b>", "Zoë 手 <b>"), ("x" * 999, "x" * 200), ("a\udcffb", "a?b")]
)
def test_no_name_makes_a_file_that_cannot_be_opened(finished, name, kept):
    assert read_run(io.BytesIO(run_to_bytes(finished, name)), "")[1] == kept


def test_history_is_thinned_to_the_readers_budget(finished):
    run = reopened(run_to_bytes(finished), history_bytes=3 * finished.values.nbytes)
    assert [run.history[0].step, len(run.history), run.history[-1].step] == [0, 3, 24]
    for step, values in run.history:
        assert np.array_equal(values, dict(finished.history)[step])


def test_a_format_1_file_opens_for_ever(small):
    """Never write this file anew. The expected answers come from its arrays, by the docs."""
    run = load_run(FORMAT_1)
    assert (run.step, run.status, run.source.class_names) == (6, "training", ("even", "odd"))
    assert run.experiment.rate_changes == ((3, 0.05),)
    with np.load(FORMAT_1) as arrays:
        kernels, weight, rest = np.split(arrays["values"], [18, 34])
        assert np.array_equal(run.optimizer_state, arrays["optimizer_state"])
        assert np.array_equal(run.curve["loss"], arrays["curve"]["loss"])
    images = as_inputs(small.images[:20])
    conv_bias, scale, shift, bias, mean, variance = rest.reshape(6, 2)
    pooled = images.reshape(20, 4, 7, 4, 7).mean(axis=(2, 4))
    windows = np.lib.stride_tricks.sliding_window_view(pooled, (3, 3), axis=(1, 2))
    maps = np.einsum("nrcij,fij->nrcf", windows, kernels.reshape(2, 3, 3)) + conv_bias
    maps = np.tanh(scale * (maps - mean) / np.sqrt(variance + 1e-5) + shift)
    logits = np.einsum("nrcf,urfc->nu", maps, weight.reshape(2, 2, 2, 2)) + bias
    assert np.allclose(run.model.network.logits(images), logits, atol=1e-4)

    parity = replace(small, labels=small.labels % 2, class_names=("even", "odd"))
    assert fit(run, parity).step == 12


def test_damage_at_any_byte_is_refused_or_changes_nothing():
    content = FORMAT_1.read_bytes()
    whole, refused = contents(reopened(content)), 0
    for place in range(len(content)):
        damaged = bytearray(content)
        damaged[place] ^= 1 << place % 8
        try:
            assert contents(reopened(damaged)) == whole, place
        except InputError as error:
            assert str(error).startswith("Can't open mine.digits. It is")
            refused += 1
    assert refused > 0.8 * len(content)  # the rest are zip's dates and spare copies


def test_a_file_cut_short_anywhere_is_refused():
    content = FORMAT_1.read_bytes()
    for length in range(2, len(content)):
        with pytest.raises(InputError, match="damaged or incomplete"):
            reopened(content[:length])


FOREIGN = {
    "empty": lambda: b"",
    "text": lambda: b"label,pixel0\n",
    "array": lambda: npy(np.zeros(3)),
    "other zip": lambda: edited(members={"run.json": None}),
    "other run.json": lambda: edited(members={"run.json": '{"loss": 3}'}),
    "other format": lambda: edited(format="something else"),
    "bzip2": lambda: edited(method=zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_foreign_file_is_called_that(kind):
    with pytest.raises(InputError, match=r"mine\.digits\. It is not a run saved by"):
        reopened(FOREIGN[kind]())


def test_a_file_that_was_unzipped_and_zipped_again_opens():
    assert contents(reopened(edited(method=zipfile.ZIP_DEFLATED))) == contents(load_run(FORMAT_1))


def test_a_newer_file_asks_for_an_upgrade_whatever_else_has_changed():
    with pytest.raises(InputError, match=r"newer Digit Playground \(format 2\)"):
        reopened(edited(version=2, experiment=None, step="new"))


@pytest.mark.parametrize(
    "change",
    [
        {"step": 5},
        {"step": 10**30},
        {"status": "finished"},
        {"checks": []},
        {"frames": [3, 0]},
        {"frames": [0, 2]},
        {"checks": [[99, 1, 1, 1, 1]]},
        {"checks": [[0, float("nan"), 1, 1, 1]]},
        {"test": [10, 11, 0.5]},
        {"source": ["x", "x", ["one"], 5]},
        {"members": {"run.json": "[" * 100_000}},
        {"members": {"values.npy": None}},
        {"members": {"values.npy": npy(np.zeros(47, np.float32))}},
        {"members": {"values.npy": npy(np.zeros(46))}},
        {"members": {"values.npy": npy(np.zeros(46, np.float32)) + bytes(4)}},
        {"members": {"values.npy": npy(np.array([{}] * 46))}},  # would need unpickling
    ],
    ids=lambda change: str(change)[:40],
)
def test_content_that_no_run_could_have_is_damage(change):
    with pytest.raises(InputError, match="damaged"):
        reopened(edited(**change))


def test_an_oversized_run_is_refused_from_its_settings_with_the_files_name(finished):
    with pytest.raises(InputError, match=r"mine\.digits\. This needs .* parameters"):
        reopened(run_to_bytes(finished), limits=replace(ENGINE, parameters=1000))
    huge = {"layers": "dense 4000, relu, dense 4000, relu, dense 4000, dense 10"}
    with pytest.raises(InputError, match=r"mine\.digits\. This needs .* parameters"):
        reopened(edited(experiment=huge))


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_good_file_and_nothing_else(
    finished, tmp_path, monkeypatch, failure
):
    def fail(_):
        raise failure

    path = tmp_path / "mine.digits"
    path.write_bytes(FORMAT_1.read_bytes())
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError if isinstance(failure, OSError) else KeyboardInterrupt):
        save_run(finished, path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize("place", ["missing/mine.digits", "file/mine.digits", "folder"])
def test_a_path_that_cannot_work_is_named(finished, tmp_path, place):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match=f"Can't save .*{place}"):
        save_run(finished, tmp_path / place)
    with pytest.raises(InputError, match=f"Can't open .*{place}"):
        load_run(tmp_path / place)


def test_a_run_cannot_be_extended_backwards_into_a_file_that_would_not_open(digits):
    with pytest.raises(InputError, match="1 step or more"):
        fit(Experiment(layers="two-layer", steps=5), digits).extended(-2)


def test_a_run_that_diverged_with_no_finite_check_opens_again(digits):
    run = advance(begin(Experiment(layers="two-layer"), digits), digits, until=1)
    run = replace(run, status="diverged", checks=())
    assert contents(reopened(run_to_bytes(run))) == contents(run)
