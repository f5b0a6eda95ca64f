"""A server that is open to a class: its address, its teacher and its board."""

import ipaddress
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from core.errors import InputError
from playground.runs.board import Board
from playground.runs.visitor import Visitor


def _new_secret() -> str:
    """Sixty random bits, without the characters that are easily confused."""
    letters = "".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(12))
    return "-".join([letters[:4], letters[4:8], letters[8:]])


@dataclass
class Classroom:
    hosts: list[str]
    """Where students can reach this machine, the likeliest first."""
    port: int = 0
    secret: str = field(default_factory=_new_secret)
    board: Board = field(default_factory=Board)

    @property
    def addresses(self) -> list[str]:
        return [f"http://{host}:{self.port}" for host in self.hosts]

    def sign_in(self, visitor: Visitor, secret: str) -> None:
        if not secrets.compare_digest(secret.strip().lower().encode(), self.secret.encode()):
            raise InputError("That is not the secret. It is printed where the app was started.")
        visitor.is_teacher = True


def local_hosts() -> list[str]:
    """This machine's addresses, from its own interfaces: nothing is sent to find them."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in running and address.family == socket.AF_INET
    ]
    # Wi-Fi is mostly at 192.168.x.x or 10.x.x.x, and virtual machines at 172.x.x.x.
    found.sort(key=lambda ip: (ip.is_loopback, ip.is_link_local, ip.packed[0] not in (192, 10)))
    return [str(ip) for ip in found if not ip.is_loopback or ip == found[0]]


def machine_load() -> tuple[float, int]:
    """The share of all cores in use since the last call, and the bytes that our processes hold."""
    server = psutil.Process()
    held = server.memory_info().rss
    for worker in server.children(recursive=True):
        with suppress(psutil.Error):
            held += worker.memory_info().rss
    return psutil.cpu_percent() / 100, held
