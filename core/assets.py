"""Where MNIST and the shipped model are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def asset(name: str) -> Path:
    """A file of `assets/`, which lies inside `core` in a wheel and beside it in a clone."""
    installed = _PACKAGE / "_assets"
    return (installed if installed.is_dir() else _PACKAGE.parent / "assets") / name
