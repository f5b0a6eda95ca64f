import numpy as np
import pytest

from core.data.dataset import Dataset, as_inputs
from core.data.mnist import load_mnist
from core.experiment import Experiment
from core.network import Network
from core.training import fit


@pytest.fixture(scope="session")
def digits():
    mnist = load_mnist()
    return Dataset("Some digits", mnist.images[:1500], mnist.labels[:1500])


@pytest.fixture(scope="session")
def image(digits):
    return as_inputs(digits.images[0])


@pytest.fixture(scope="session")
def trained(digits):
    layers = "conv 4x5x5 stride=2, relu, maxpool 2, dense 32, relu, dense 10"
    return fit(Experiment(layers=layers, steps=150, batch_size=32, lr=0.01, checks=1), digits)


@pytest.fixture(scope="session")
def noisy():
    """`noisy(layers)` is a float64 network in which no bias, scale or statistic is 0 or 1."""

    def create(layers):
        network = Network.create(Experiment(layers=layers).architecture()).copy(np.float64)
        network.values += np.random.default_rng(1).uniform(-0.05, 0.05, len(network.values))
        return network

    return create
