"""The layers, a file each. `base.py` says what they have in common."""

from core.layers.activations import Activation, ReLU, Sigmoid, Tanh
from core.layers.base import Backward, Context, Layer, Parameters, Weighted
from core.layers.batchnorm import BatchNorm
from core.layers.conv import Conv
from core.layers.dense import Dense
from core.layers.dropout import Dropout
from core.layers.pooling import AveragePool, MaxPool, Pool
from core.parts import import_all

__all__ = [
    "Activation",
    "AveragePool",
    "Backward",
    "BatchNorm",
    "Context",
    "Conv",
    "Dense",
    "Dropout",
    "Layer",
    "MaxPool",
    "Parameters",
    "Pool",
    "ReLU",
    "Sigmoid",
    "Tanh",
    "Weighted",
]

import_all(__name__)
