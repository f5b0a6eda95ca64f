"""What the server holds besides Streamlit: the lab, and a few routes."""

import importlib.util
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
lazy import segno

from core.threads import using_threads
from playground import lessons  # noqa: F401  (links and saved runs may name its faulty parts)
from playground.runs.allowance import ALONE, CLASSROOM
from playground.runs.classroom import Classroom
from playground.runs.identity import Identify
from playground.runs.lab import Lab


@dataclass
class Options:
    """Set by the command line before the server starts."""

    workers: int | None = None
    classroom: Classroom | None = None


options = Options()
_labs: list[Lab] = []


def lab() -> Lab:
    return _labs[-1]


def classroom() -> Classroom | None:
    return options.classroom


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    room = options.classroom
    with Lab(CLASSROOM if room else ALONE, options.workers) as running, using_threads(1):
        _labs.append(running)
        if room:
            room.port = st.get_option("server.port")
            _announce(room)
        yield
        _labs.pop()


def _announce(room: Classroom) -> None:
    with suppress(UnicodeEncodeError):  # the page has the QR code too
        segno.make(room.addresses[0], micro=False).terminal(compact=True)
    print(f"Students join at:  {'  or  '.join(room.addresses)}")
    print(f"For the projector: {room.addresses[0]}/classroom")
    print(f"Teacher's secret:  {room.secret}  (keep this window off the projector)", flush=True)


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
