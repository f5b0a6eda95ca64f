"""Settings as the query of a link, and back."""

from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

from core.experiment import Experiment


def link(address: str, page: str, experiment: Experiment | None = None, /, **extra: str) -> str:
    """A link to `page` on the server of `address`. A run's seed is always spelled out."""
    server = urlsplit(address)
    settings = experiment.as_text() | {"seed": str(experiment.seed)} if experiment else {}
    return f"{server.scheme}://{server.netloc}/{page}?{urlencode(extra | settings, safe=',:')}"


def settings_of(query: Mapping[str, str]) -> Experiment:
    """Raises InputError for a setting that is unknown or can't be."""
    return Experiment(**without_tracking(query))


def without_tracking(query: Mapping[str, str]) -> dict[str, str]:
    """Mail programs and social sites add parameters of their own to a link."""
    return {k: v for k, v in query.items() if not k.startswith(("utm_", "fbclid"))}
