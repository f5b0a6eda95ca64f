"""The optimizers. A new class in a new file here appears in every menu and flag."""

from core.optimizers.base import Optimizer
from core.optimizers.descent import SGD, Momentum, Nesterov

# isort: split
# Menus list the optimizers in the order of these imports
from core.optimizers.adaptive import AdaGrad, Adam, RMSProp
from core.parts import import_all

__all__ = ["SGD", "AdaGrad", "Adam", "Momentum", "Nesterov", "Optimizer", "RMSProp"]

import_all(__name__)
