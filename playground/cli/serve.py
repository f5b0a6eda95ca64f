"""`digit-playground`, with no sub-command: start the app."""

import ipaddress
import socket
from pathlib import Path
from typing import Annotated

import typer
lazy from streamlit.web.cli import main as streamlit

from core.errors import InputError
from playground.cli.base import app
lazy from playground import server
lazy from playground.runs.allowance import CLASSROOM, MB
lazy from playground.runs.classroom import Classroom, local_hosts

APP = Path(__file__).resolve().parents[1] / "app.py"
EVERYWHERE = "0.0.0.0"


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Open the app to the local network.")
    ] = False,
    host: Annotated[
        str | None, typer.Option(help="With --classroom: listen on this one address only.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="[default: 8501]")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=64, help="Training processes. [default: one a core]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Watch a neural network learn. With no sub-command, this starts the app."""
    if command := context.invoked_subcommand:
        if classroom or host or port or workers:
            raise InputError(f"--classroom, --host, --port and --workers don't go with {command}.")
        return
    if host and not classroom:
        raise InputError("--host goes with --classroom. Without it, only this machine can connect.")
    options: dict[str, object] = {"server.port": port} if port else {}
    if not browser:
        options["server.headless"] = "true"
    server.options.workers = workers
    if classroom:
        hosts = [_checked(host)] if host and host != EVERYWHERE else local_hosts()
        server.options.classroom = Classroom(hosts)
        options |= {
            "server.address": host or EVERYWHERE,
            "server.maxUploadSize": CLASSROOM.dataset_bytes // MB,
            # Given an address to print, Streamlit doesn't ask the internet for one.
            "browser.serverAddress": hosts[0],
            "logger.hideWelcomeMessage": "true",
        }
    flags = [f"--{name}={value}" for name, value in options.items()]
    streamlit(["run", str(APP), *flags], prog_name="streamlit")


def _checked(host: str) -> str:
    try:
        with socket.socket() as probe:
            probe.bind((str(ipaddress.IPv4Address(host)), 0))
    except ValueError, OSError:
        raise InputError(f"--host {host} is not an IPv4 address of this machine.") from None
    return host
