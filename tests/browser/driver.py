"""Starting the real app and using it as a person does. Benchmarks use this too."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
SEVEN = [[(70, 60), (140, 58), (205, 60), (170, 130), (125, 225)]]
STREAMLIT_RUN = [
    "-m",
    "streamlit",
    "run",
    str(ROOT / "playground/app.py"),
    "--server.headless=true",
]
COMMAND = ["-c", f"import sys; sys.path.insert(0, {str(ROOT)!r}); import playground.__main__"]

expect.set_options(timeout=40_000)


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log_path: Path

    @property
    def log(self):
        return self.log_path.read_text()


@contextmanager
def serving(arguments=STREAMLIT_RUN, port_flag="--server.port", **options):
    """Run `python ARGUMENTS` on a free port of 127.0.0.1, until the block ends."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        command = [sys.executable, *arguments, f"{port_flag}={port}"]
        process = subprocess.Popen(command, stdout=log, stderr=log, **{"cwd": folder, **options})
        server = Server(f"http://127.0.0.1:{port}", process, Path(log.name))
        try:
            _wait_until_up(server)
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def _wait_until_up(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(1200):
        assert server.process.poll() is None, server.log
        with suppress(OSError):
            direct.open(f"{server.url}/_stcore/health", timeout=5).close()
            return
        time.sleep(0.05)
    raise TimeoutError(server.log)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield browser
        browser.close()


def new_visitor(browser, *, phone=False, dark=False):
    """A page with cookies of its own: on a projector, or on a phone with a touch screen."""
    width, height = (390, 844) if phone else (1280, 720)
    context = browser.new_context(
        viewport={"width": width, "height": height},
        has_touch=phone,
        is_mobile=phone,
        color_scheme="dark" if dark else "light",
    )
    context.set_default_timeout(40_000)
    return context.new_page()


def button(page, name):
    """A button by its text, whatever its icon."""
    text = page.get_by_text(name, exact=True)
    return page.locator("button:visible").filter(has=text).first


def settle(page):
    """Wait until the page has finished answering the last click."""
    page.wait_for_timeout(150)
    page.wait_for_selector('.stApp[data-test-script-state="notRunning"]')


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def draw(page, strokes=SEVEN):
    canvas = page.locator("canvas.upper-canvas")
    canvas.wait_for()
    # To the middle: at the top, it would be in view but under the header.
    page.locator(".st-key-pad").evaluate("pad => pad.scrollIntoView({block: 'center'})")
    box = canvas.bounding_box()
    for (x, y), *rest in strokes:
        page.mouse.move(box["x"] + x, box["y"] + y)
        page.mouse.down()
        for x, y in rest:
            page.mouse.move(box["x"] + x, box["y"] + y, steps=4)
        page.mouse.up()


def points(page, key, trace=-1):
    """How many points a line of the chart `key` has now."""
    return page.evaluate(
        "([key, trace]) => document.querySelector(`.st-key-${key} .plot`)"
        "?._fullData?.at(trace)?.x?.length ?? 0",
        [key, trace],
    )


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def screenshot(page, path):
    """The whole page, although Streamlit scrolls inside a fixed frame."""
    size = page.viewport_size
    height = page.evaluate("document.querySelector('[data-testid=stMain]').scrollHeight")
    page.set_viewport_size({**size, "height": max(height, size["height"])})
    page.wait_for_timeout(400)
    page.screenshot(path=path)
    page.set_viewport_size(size)
