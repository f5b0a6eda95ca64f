"""What the server holds besides Streamlit: the lab, and a few routes."""

import importlib.util
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager
from pathlib import Path

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from core.threads import using_threads
from playground import lessons  # noqa: F401  (links and saved runs may name its faulty parts)
from playground.runs.identity import Identify
from playground.runs.lab import Lab

_labs: list[Lab] = []


def lab() -> Lab:
    return _labs[-1]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    with Lab() as running, using_threads(1):
        _labs.append(running)
        yield
        _labs.pop()


def _connection(token: str) -> AbstractContextManager[object]:
    return lab().connection(token)


def _plotly(_: Request) -> FileResponse:
    """plotly.js, from the installed package, so that the page needs no internet."""
    package = importlib.util.find_spec("plotly")
    assert package is not None
    script = Path(str(package.origin)).parent / "package_data" / "plotly.min.js"
    return FileResponse(script, headers={"Cache-Control": "max-age=86400"})


ROUTES = [Route("/plotly.min.js", _plotly)]
MIDDLEWARE = [Middleware(Identify, connection=_connection)]
