import pytest

from core.data.dataset import Dataset
from core.data.mnist import load_mnist


@pytest.fixture(scope="session")
def small():
    """MNIST's first 300 digits."""
    mnist = load_mnist()
    return Dataset("small.csv", mnist.images[:300], mnist.labels[:300])
