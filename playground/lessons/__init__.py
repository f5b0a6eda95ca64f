"""A lesson each. `base.py` says what they have in common, and `catalogue.py` finds them.

Workers import this package to learn of the bug lab's faulty parts, so it loads nothing else.
"""

from playground.lessons.bugs import faulty

__all__ = ["faulty"]
