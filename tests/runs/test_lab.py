import io
import time
import weakref
from dataclasses import replace

import numpy as np
import psutil
import pytest
from numpy.testing import assert_array_equal

from core.data.split import split
from core.errors import InputError
from core.experiment import Experiment
from core.training import fit
from playground.runs.allowance import CLASSROOM
from playground.runs.board import Board
from playground.runs.lab import Lab
from playground.runs.shelf import Shelf, take
from tests.browser.driver import wait_for

SHORT = Experiment(layers="two-layer", steps=60, dropout=0.1)
ENDLESS = Experiment(layers="two-layer", steps=200_000, checks=1)


@pytest.fixture(scope="module")
def running():
    with Lab(CLASSROOM, workers=2) as lab:
        yield lab


@pytest.fixture
def lab(running):
    yield running
    running.allowance = CLASSROOM
    for visitor in running.visitors:
        visitor.jobs = ()


def finish(job):
    wait_for(lambda: not job.busy)
    return job.run


def test_slicing_pausing_and_stepping_change_nothing(lab, digits):
    job = lab.start(lab.visitor("a"), [SHORT], digits, paused=True)
    for expected in 1, 2, 3:
        job.step()
        assert finish(job).step == expected
    job.set_pace(1)
    job.resume()
    wait_for(lambda: job.run.step > 10)
    job.set_rate(0.01)
    sliced, whole = finish(job), fit(job.run.experiment, digits)
    assert_array_equal(sliced.values, whole.values)
    assert_array_equal(sliced.curve["loss"], whole.curve["loss"])
    assert (sliced.checks, sliced.test) == (whole.checks, whole.test)
    assert [frame.step for frame in sliced.history] == [frame.step for frame in whole.history]


def test_a_paused_run_stays_where_it_is(lab, digits):
    job = lab.start(lab.visitor("a"), [ENDLESS], digits)
    wait_for(lambda: job.run.step)
    job.pause()
    paused = job.run
    finish(lab.start(lab.visitor("b"), [SHORT.changed(steps=1500)], digits))
    assert job.run is paused


def test_a_big_race_gets_no_more_time_than_a_single_run(lab, digits):
    race = lab.start(lab.visitor("racer"), [ENDLESS] * 8, digits)
    singles = [lab.start(lab.visitor(f"single {i}"), [ENDLESS], digits) for i in range(7)]
    wait_for(lambda: min(job.run.train_seconds for job in singles) > 0.6)
    most = max(job.run.train_seconds for job in singles)
    assert 0 < sum(run.train_seconds for run in race.runs) < 2 * most


def test_entrants_advance_together_on_fewer_workers(lab, digits):
    entrants = [SHORT.changed(steps=200, layers=name) for name in ["dense 10", "lenet"] * 2]
    for job in lab.watch(lab.start(lab.visitor("a"), entrants, digits)):
        steps = [run.step for run in job.runs]
        assert max(steps) - min(steps) <= 9
    assert steps == [200] * 4


def test_a_killed_worker_is_replaced_and_its_run_goes_on(lab, digits):
    experiment = SHORT.changed(steps=2000)
    job = lab.start(lab.visitor("a"), [experiment], digits, pace=2)
    wait_for(lambda: job.run.step)
    killed = {worker.pid for worker in lab.scheduler.workers}
    for pid in killed:
        psutil.Process(pid).kill()
    assert_array_equal(finish(job).values, fit(experiment, digits).values)
    assert {worker.pid for worker in lab.scheduler.workers} - killed


def test_an_abandoned_run_rests_and_goes_on_when_its_visitor_is_back(lab, digits):
    with lab.connection("leaver") as visitor:
        visitor.grace_seconds = 0
        job = lab.start(visitor, [ENDLESS], digits)
        wait_for(lambda: job.run.step)
    wait_for(lambda: not lab.scheduler.working)
    rested = job.run.step
    time.sleep(0.5)
    assert job.run.step == rested
    with lab.connection("leaver"):
        wait_for(lambda: job.run.step > rested)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layers": "dense 2000, dense 10"}, "1,590,010 parameters"),
        ({"layers": "simple-cnn", "batch_size": 5000}, "MB of activations"),
        ({"epochs": 1000}, "550,000 steps"),
    ],
)
def test_limits_are_checked_before_anything_is_allocated(lab, monkeypatch, settings, message):
    monkeypatch.setattr("playground.runs.lab.begin", pytest.fail)
    with pytest.raises(InputError, match=message):
        lab.start(lab.visitor("a"), [Experiment(**settings)])


def test_old_runs_make_way_but_named_ones_never(lab, digits):
    lab.allowance, visitor = replace(CLASSROOM, jobs=3), lab.visitor("collector")
    jobs = [lab.start(visitor, [SHORT], digits, paused=True)]
    jobs[0].kept = True
    jobs += [lab.start(visitor, [SHORT], digits, paused=True) for _ in range(4)]
    assert visitor.jobs == (jobs[0], jobs[3], jobs[4])
    jobs[3].kept = jobs[4].kept = True
    with pytest.raises(InputError, match="named runs"):
        lab.start(visitor, [SHORT], digits)
    assert len(visitor.jobs) == 3


def test_the_board_takes_only_runs_that_were_trained_here(lab, digits):
    ada, bo, board = lab.visitor("ada"), lab.visitor("bo"), Board()
    job = lab.start(ada, [SHORT], digits)
    run = finish(job)
    board.post(ada, job, " first\n", digits.fingerprint)
    board.post(ada, job, "First", digits.fingerprint)
    assert [post[2:6] for post in board.ranking] == [("First", run.validation.accuracy, 39760, 60)]

    with pytest.raises(InputError, match="trained here"):
        board.post(bo, lab.start(bo, [run], digits), "Second", digits.fingerprint)
    finish(own := lab.start(bo, [SHORT], digits))
    with pytest.raises(InputError, match="Somebody else"):
        board.post(bo, own, "FIRST", digits.fingerprint)
    with pytest.raises(InputError, match="on MNIST"):
        board.post(bo, own, "Second", lab.mnist.fingerprint)


def test_a_class_may_unpack_less_than_one_user_alone(lab):
    content = io.BytesIO()
    np.savez_compressed(content, x_train=np.zeros((160_000, 4, 4), np.uint8))
    with pytest.raises(InputError, match="more than 150,000 examples"):
        lab.read_data(lab.visitor("a"), {"many.npz": content.getvalue()})


def test_a_small_batch_lets_in_no_network_whose_checks_would_hold_up_the_class(lab):
    heavy = "conv 128x5x5 pad=2, relu, conv 128x5x5 pad=2, relu, maxpool 4, dense 10"
    with pytest.raises(InputError, match="too slow to score"):
        lab.check([Experiment(layers=heavy, batch_size=5)], lab.mnist)
    assert lab.check([Experiment(layers="deep-cnn")], lab.mnist)


def test_the_runs_of_a_class_that_has_left_make_way_but_last(lab, digits):
    lab.allowance = replace(CLASSROOM, total_bytes=3 * lab.check([SHORT], digits))
    gone, here = lab.visitor("gone"), lab.visitor("here")
    gone.grace_seconds = 0
    jobs = [lab.start(owner, [SHORT], digits, paused=True) for owner in (gone, here, here)]
    lab.start(lab.visitor("first newcomer"), [SHORT], digits, paused=True)
    assert (gone.jobs, here.jobs) == ((jobs[0],), (jobs[2],))
    lab.start(lab.visitor("second newcomer"), [SHORT], digits, paused=True)
    assert (gone.jobs, here.jobs) == ((), (jobs[2],))
    with pytest.raises(InputError, match="memory is full"):
        lab.start(lab.visitor("third newcomer"), [SHORT], digits, paused=True)


def test_a_race_on_screen_outlasts_its_owners_older_runs(lab, digits):
    lab.allowance, visitor = replace(CLASSROOM, jobs=3), lab.visitor("a")
    race = lab.start(visitor, [SHORT] * 2, digits, kind="race", paused=True)
    runs = [lab.start(visitor, [SHORT], digits, paused=True) for _ in range(3)]
    assert visitor.jobs == (race, *runs[1:])


def test_stopping_a_run_that_has_just_finished_leaves_it_finished(lab, digits):
    finish(job := lab.start(lab.visitor("a"), [SHORT], digits))
    job.fail("The teacher stopped this run.")
    assert job.failure is None


def test_a_job_that_is_deleted_or_makes_way_rests_so_that_its_page_stops_polling(lab, digits):
    lab.allowance, visitor = replace(CLASSROOM, jobs=1), lab.visitor("a")
    race = lab.start(visitor, [ENDLESS] * 2, digits, kind="race")
    run = lab.start(visitor, [ENDLESS], digits)
    lab.delete(visitor, run)
    assert (race.busy, run.busy) == (False, False)


def test_all_uploads_together_have_a_limit_and_removing_one_makes_room(digits):
    allowance = replace(CLASSROOM, total_dataset_bytes=784 * (2 * len(digits) + 7))
    with Lab(allowance, workers=1) as lab:
        first, second, third = map(lab.visitor, "abc")
        lab.add_data(second, digits)
        finish(lab.start(first, [SHORT], lab.add_data(first, digits)))
        first.datasets = ()  # its run still holds it
        with pytest.raises(InputError, match="room for 7 more examples, and this has 1,500"):
            lab.add_data(third, digits)
        lab.delete(first, first.jobs[0])
        wait_for(lambda: lab._shelf.examples() == len(lab.mnist) + len(digits))
        assert len(lab.add_data(third, digits)) == len(digits)


def test_a_worker_lets_go_of_data_that_was_removed(digits):
    shelf = Shelf()
    old, new = shelf.put(digits), shelf.put(digits)
    held = weakref.ref(take(shelf.ticket(old)))
    split(held())
    del old
    assert_array_equal(take(shelf.ticket(new)).images, digits.images)
    assert held() is None
    shelf.close()
