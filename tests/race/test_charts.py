import numpy as np
import pytest

from core.experiment import Experiment
from core.race.measures import MEASURES
from core.race.race import Race
from core.training import advance, begin, fit
from playground.charts.race import race_curves
from playground.charts.race_labels import LINE_PIXELS, apart
from playground.charts.style import to_json

BASE = Experiment(layers="dense 8, relu, dense 10", optimizer="sgd", epochs=1, train_size=400)


def lines(figure, kind):
    return [trace for trace in figure["data"] if trace.get("uid", "").startswith(kind)]


def test_a_band_spans_the_seeds_and_the_line_is_their_mean(digits):
    race = Race(BASE, "batch-size", ("10", "40"), 3)
    runs = [fit(each, digits) for each in race.experiments()]
    figure = race_curves(race, runs, smoothing=0)
    losses = np.array([run.curve["loss"] for run in runs[1::2]])
    np.testing.assert_allclose(lines(figure, "mean")[1]["y"], losses.mean(axis=0), rtol=1e-5)
    outline = [*losses.min(axis=0), *losses.max(axis=0)[::-1]]
    np.testing.assert_allclose(lines(figure, "band")[1]["y"], outline, rtol=1e-5)

    def ends(along):
        figure = race_curves(race, runs, MEASURES["accuracy"], along=along)
        return [line["x"][-1] for line in lines(figure, "mean")]

    assert ends("steps") == [40, 10]
    assert ends("epochs") == [1, 1]
    assert ends("seconds")[0] == pytest.approx(
        np.mean([40 * np.median(run.curve["seconds"]) for run in runs[::2]])
    )


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
@pytest.mark.parametrize("steps", [0, 1, 99])
def test_a_diverging_entrant_is_marked_and_leaves_the_axis_to_the_others(digits, measure, steps):
    race = Race(BASE.changed(batch_size=20), "lr", ("0.1", "1000"), 2)
    runs = [begin(each, digits) for each in race.experiments()]
    runs = [advance(run, digits, until=steps) for run in runs] if steps else runs
    for along in "steps", "seconds":
        figure = race_curves(race, runs, measure, along=along, log=False)
        assert ("Rate 1000 (diverged)" in to_json(figure)) == (steps == 99)
        assert figure["layout"]["yaxis"]["autorangeoptions"]["maxallowed"] < 4


def test_labels_keep_their_order_and_a_line_apart():
    given = apart([100, 0, 101, 0, 200], room=200)
    assert np.argsort(given).tolist() == [1, 3, 0, 2, 4]
    assert np.diff(sorted(given)).min() >= LINE_PIXELS
    assert (given[0] + given[2]) / 2 == 100.5
