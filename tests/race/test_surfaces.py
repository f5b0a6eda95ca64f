import numpy as np
import pytest

from core.data.dataset import as_inputs
from core.data.split import split
from core.errors import InputError
from core.experiment import Experiment
from core.losses import CrossEntropy
from core.network import Network
from core.optimizers import Optimizer
from core.race.loss_slice import loss_slice
from core.race.race import Race
from core.race.surfaces import BOWL, SURFACES, descend, escaped, rate_choices
from core.training import fit

BASE = Experiment(layers="dense 4, relu, dense 10", steps=30, batch_size=20, train_size=40)


@pytest.mark.parametrize(
    ("optimizer", "height"),
    [("sgd", 0.0133), ("momentum", 0.0479), ("adagrad", 0.0007), ("adam", 0.1022)],
)
def test_the_bowl_gives_the_books_figures(optimizer, height):
    path = descend(BOWL, optimizer)
    assert len(path) == 31
    assert round(path[-1, 2], 4) == height


@pytest.mark.parametrize("surface", SURFACES.values(), ids=SURFACES)
def test_slopes_match_finite_differences_and_stars_mark_the_lowest_ground(surface, random):
    (x, y), h, f = random.uniform(-2, 2, (2, 20)), 1e-6, surface.height
    expected = (f(x + h, y) - f(x - h, y)) / (2 * h), (f(x, y + h) - f(x, y - h)) / (2 * h)
    np.testing.assert_allclose(surface.slope(x, y), expected, atol=1e-5)
    assert all(f(*lowest) <= surface.grid()[2].min() for lowest in surface.minima)


@pytest.mark.parametrize("surface", SURFACES.values(), ids=SURFACES)
def test_every_optimizer_descends_at_its_rate_and_stays_finite_at_the_highest(surface):
    for optimizer in Optimizer.kinds():
        path = descend(surface, optimizer)
        assert path[-1, 2] < path[0, 2]
        highest = rate_choices(surface.rate(optimizer))[-1]
        assert np.isfinite(descend(surface, optimizer, highest)).all()


def test_sgd_leaves_the_bowl_once_its_rate_passes_one():
    assert not escaped(descend(BOWL, "sgd", 1.0, steps=200))
    assert escaped(descend(BOWL, "sgd", 1.2, steps=200))


def trained(digits, setting, *values):
    return [fit(each, digits) for each in Race(BASE, setting, values, 1).experiments()]


def test_the_slice_is_the_real_loss_on_the_plane_of_a_full_svd(digits):
    runs = trained(digits, "optimizer", "sgd", "momentum", "adam")
    view, start = loss_slice(runs, digits), runs[0].history[0].values
    moves = np.array([frame.values - start for run in runs for frame in run.history], np.float64)
    _, sizes, directions = np.linalg.svd(moves, full_matrices=False)
    assert view.share == pytest.approx(sum(sizes[:2] ** 2) / sum(sizes**2), rel=1e-4)

    places = np.concatenate([track.points[:, :2] for track in view.tracks])
    plane = directions[:2] * np.sign(directions[:2] @ moves.T @ places).diagonal()[:, None]
    np.testing.assert_allclose(places, moves @ plane.T, atol=1e-3)

    examples = split(digits, 40).train
    images, labels = as_inputs(digits.images[examples]), digits.labels[examples]

    def loss(weights):
        return CrossEntropy()(Network(runs[0].architecture, weights).logits(images), labels)[0]

    corner = start + view.x[3] * plane[0] + view.y[-2] * plane[1]
    assert view.losses[-2, 3] == pytest.approx(loss(corner), rel=1e-3)
    assert view.tracks[1].points[-1, 2] == pytest.approx(loss(runs[1].values), rel=1e-5)


def test_a_slice_takes_in_dropout_and_an_entrant_that_diverged(digits):
    for race in ("dropout", "0", "0.5"), ("lr", "0.01", "1000"):
        view = loss_slice(trained(digits, *race), digits)
        assert np.isfinite(view.losses).all()
        assert 0 < view.share <= 1.0001


def test_networks_of_different_shapes_have_no_slice(digits):
    with pytest.raises(InputError, match="no landscape in common"):
        loss_slice(trained(digits, "batch-norm", "false", "true"), digits)
