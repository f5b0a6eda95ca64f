"""What holds for every lesson, also for one that is added later."""

import inspect
import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from core.errors import InputError
from core.training import begin
from playground.charts.style import to_json
from playground.lessons.catalogue import lesson_named, lesson_of, lessons
from playground.links import link
from playground.runs.allowance import CLASSROOM

EVERY = [
    pytest.param(lesson_named(name, {"variant": variant}), id=f"{name} {variant}".strip())
    for name, kind in lessons().items()
    for variant in kind.variants or [""]
]
TRAINED = [entry for entry in EVERY if entry.values[0].lineup]


def assert_can_be_shown(finding, panels):
    assert finding.conclusion.endswith(".")
    assert not re.search(r"\b(nan|inf|None)\b", finding.conclusion)
    json.dumps(finding.figures, allow_nan=False)
    assert_can_be_drawn([*panels, *finding.panels])


def assert_can_be_drawn(panels):
    assert panels
    for panel in panels:
        assert panel.title and panel.look_for
        if not isinstance(panel.content, str):
            assert json.loads(to_json(panel.content))["layout"]["xaxis"]["title"]["text"]


@pytest.mark.parametrize("lesson", EVERY)
def test_a_lesson_concludes_and_plots_even_if_nothing_was_learned(lesson, brief_runs, few_digits):
    runs = brief_runs(lesson)
    assert_can_be_shown(lesson.finding(runs, few_digits), lesson.watch(lesson.entrants(runs)))


@pytest.mark.parametrize("lesson", TRAINED)
def test_a_conclusion_tells_of_runs_that_diverged(lesson, brief_runs, few_digits):
    first, *rest = runs = brief_runs(lesson)
    for ended in (
        [replace(first, status="diverged"), *rest],
        [replace(run, status="diverged") for run in runs],
    ):
        finding = lesson.finding(ended, few_digits)
        assert "diverge" in finding.conclusion.lower()
        assert_can_be_shown(finding, lesson.watch(lesson.entrants(ended)))


@pytest.mark.parametrize("lesson", TRAINED)
def test_charts_can_be_drawn_before_the_first_step(lesson, few_digits):
    fresh = begin(lesson.experiments()[0].changed(train_size=None), few_digits)
    assert_can_be_drawn(lesson.watch(lesson.entrants([fresh] * len(lesson.experiments()))))


@pytest.mark.parametrize("lesson", TRAINED)
def test_a_lesson_fits_a_students_allowance(lesson):
    plans = [(e, 10, e.train_size or 55_000) for e in lesson.experiments()]
    assert len(plans) <= CLASSROOM.runs_in_a_job
    assert CLASSROOM.bytes_needed(plans) <= CLASSROOM.visitor_bytes
    for e, _, count in plans:
        CLASSROOM.run.check(e.architecture(), e.batch_size, e.total_steps(count))


@pytest.mark.parametrize("lesson", TRAINED)
def test_the_seed_reaches_every_run_up_to_the_largest(lesson):
    last = 2**32 - 1
    seeds = {experiment.seed for experiment in lesson.changed(seed=last).experiments()}
    assert seeds == {last, *range(lesson.seeds() - 1)}


@pytest.mark.parametrize("lesson", EVERY)
def test_a_lesson_opens_somewhere_else(lesson):
    assert lesson.playable() or lesson.race() or lesson.surface


@pytest.mark.parametrize("kind", lessons().values())
def test_excerpts_are_a_few_lines_of_the_real_source(kind):
    faults = getattr(kind, "faults", ())
    excerpts = [*kind.excerpts, *(e for fault in faults for e in (fault.wrong, fault.right))]
    assert excerpts
    for excerpt in excerpts:
        lines, source = excerpt.code.splitlines(), inspect.getsource(excerpt.of)
        assert excerpt.first in lines[0], excerpt.place
        assert excerpt.last in lines[-1], excerpt.place
        assert len(lines) <= 30, excerpt.place
        assert all(line.strip() in source for line in lines)


@pytest.mark.parametrize("lesson", EVERY)
def test_a_link_gives_the_lesson_back(lesson):
    lesson = lesson.changed(seed=7)
    if faults := getattr(lesson, "faults", ()):
        lesson = lesson.changed(mended=[fault.name for fault in faults[::2]])
    address = link("http://127.0.0.1:8501/lessons", "lessons", None, **lesson.as_query())
    assert lesson_of(dict(parse_qsl(urlsplit(address + "&utm_source=mail").query))) == lesson


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("lesson=dropin", "no lesson 'dropin'"),
        ("seed=3", "names no lesson"),
        ("lesson=dropout&seed=-1", "Seed can't be '-1'"),
        ("lesson=dropout&seed=many", "Seed can't be 'many'"),
        ("lesson=dropout&variant=mine", "no variant 'mine'. Choose from book, pixels"),
        ("lesson=init&variant=book", "It has none"),
        ("lesson=init&mended=relu", "no setting called 'mended'"),
        ("lesson=bug-lab&mended=relu,tanh", "no fault 'tanh'"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, cause):
    with pytest.raises(InputError, match=cause):
        lesson_of(dict(parse_qsl(query)))
