import numpy as np
from scipy.spatial.distance import cdist

from core.ink.why import nearest, shift_map


class Pointer:
    """Answers with the row and the column of the brightest pixel."""

    def probabilities(self, images):
        return np.column_stack(np.divmod(images.reshape(len(images), -1).argmax(axis=1), 28))


def test_the_map_has_shifts_downward_in_its_rows_and_to_the_right_in_its_columns():
    image = np.zeros((28, 28), np.float32)
    image[10, 15] = 1
    found = shift_map(Pointer(), image, reach=5, step=2)
    assert found.shifts.tolist() == [-4, -2, 0, 2, 4]
    assert found.probabilities[0, 3].tolist() == [10 - 4, 15 + 2]


def test_the_nearest_examples_are_those_at_the_least_euclidean_distance():
    rng = np.random.default_rng(0)
    examples, image = rng.integers(0, 256, (700, 28, 28), np.uint8), rng.random((28, 28))
    distances = cdist(image.reshape(1, -1), examples.reshape(700, -1) / 255)[0]
    assert nearest(image, examples, 5).tolist() == distances.argsort()[:5].tolist()
