"""The model that comes with the product, and how it is made."""

from functools import cache

from core.assets import asset
from core.run import Run
from core.runfile import SUFFIX, load_run

SHIPPED_FILE = asset(f"shipped{SUFFIX}")


@cache
def load_shipped() -> Run:
    """The finished run. Its `model` answers, and it knows its settings, curves and scores."""
    return load_run(SHIPPED_FILE)
