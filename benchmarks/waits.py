"""What a user waits for, on the page and on the command line, in seconds.

python -m benchmarks.waits [pages] [commands] [watched] [memory]
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page, WebSocket
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.timing import against, header, row
from benchmarks.visitor import visiting
from core.experiment import Experiment
from core.runfile import load_run, save_run
from core.stack import PRESETS
from core.training import fit
from tests.browser import driver
from tests.browser.driver import button

IDLE = '.stApp[data-test-script-state="notRunning"]'


def timed(what: str, action: Callable[[], object]) -> None:
    started = time.perf_counter()
    action()
    row(what, f"{time.perf_counter() - started:.2f}")


def until(page: Page, start: Callable[[], object], condition: str) -> Callable[[], None]:
    def action() -> None:
        start()
        page.wait_for_function(condition, polling=10)

    return action


def showing(selector: str, text: str = "") -> str:
    return f"document.querySelector('{selector}')?.innerText.includes('{text}')"


def is_finish(frame: bytes) -> bool:
    message = ForwardMsg.FromString(frame)
    finished = message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
    return message.HasField("script_finished") and finished


def answered(page: Page, socket: WebSocket, click: Callable[[], object]) -> Callable[[], None]:
    """From a click until the script that it starts has finished, and the page has taken it in."""

    def action() -> None:
        with socket.expect_event("framereceived", is_finish):
            click()
        page.wait_for_function(f"document.querySelector('{IDLE}')", polling=10)

    return action


def pages() -> None:
    header("On the page", "Seconds")
    with driver.chromium() as browser:
        page, started = driver.new_visitor(browser), time.perf_counter()
        with driver.serving() as server:
            with page.expect_websocket() as opened:
                page.goto(server.url)
            socket = opened.value
            button(page, "Train").wait_for()
            row("From the command to the Train button", f"{time.perf_counter() - started:.2f}")
            page.wait_for_timeout(3000)
            curve = "document.querySelector('.st-key-loss .plot')?._fullData?.[0]?.x?.length > 1"
            started = time.perf_counter()
            timed("Train to the first curve", until(page, button(page, "Train").click, curve))
            page.wait_for_function(showing(".status", "Test accuracy"), polling=50)
            score = page.locator(".status b").last.inner_text()
            row(f"Train to the test score ({score})", f"{time.perf_counter() - started:.1f}")

            delays = []
            for _ in range(5):
                driver.draw(page)
                lifted = time.perf_counter()
                page.wait_for_function(showing(".st-key-prediction", "7"), polling=10)
                delays.append(time.perf_counter() - lifted)
                button(page, "Clear").click()
                page.wait_for_timeout(600)
            row("Pen-up to the answer, median of five", f"{np.median(delays):.2f}")
            driver.draw(page)
            page.wait_for_timeout(600)
            why = page.get_by_text("Why was it")
            timed("Why was it misread?", answered(page, socket, why.click))

            # Race is last: with no graphics card, its 3-D view holds up the next page.
            for name in "Inside", "Lessons", "Data", "Race":
                link = page.get_by_role("link", name=name)
                timed(f"{name}, first visit", answered(page, socket, link.click))
                page.wait_for_timeout(700)
                for tab in page.get_by_role("tab").all()[1:]:
                    timed(f"{name}: {tab.inner_text()}", answered(page, socket, tab.click))
                    page.wait_for_timeout(700)


def run_command(line: str, folder: str = ".") -> tuple[str, float]:
    """What it printed, and its peak memory in MB."""
    words = [sys.executable, *driver.COMMAND, *line.split()]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    return printed, usage.ru_maxrss / 1000


def commands() -> None:
    header("Command or call", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        photo = Image.effect_noise((4000, 3000), 6).point(lambda grey: grey + 80)
        ImageDraw.Draw(photo).line([(1500, 900), (2400, 900), (1900, 2200)], fill=40, width=25)
        photo.convert("RGB").save(Path(folder, "photo.jpg"))
        for line in [
            "--help",
            "train",
            "train --preset two-layer",
            "train --preset two-layer --epochs 30",
            "predict photo.jpg",
            "evaluate",
            "race --preset deep-mlp --steps 500 --vary optimizer=sgd,momentum,adagrad,adam",
            "lesson",
        ]:
            timed(f"`{line}`", lambda line=line: run_command(line, folder))
        for layers in "lenet", "simple-cnn":
            run, path = fit(Experiment(layers=layers, steps=100, checks=1)), Path(folder, layers)
            timed(f"Save a `{layers}` run", lambda run=run, path=path: save_run(run, path))
            timed(f"Open it ({path.stat().st_size / 1e6:.0f} MB)", lambda path=path: load_run(path))


def watched() -> None:
    """The page is the load test's websocket client: a browser would take a core of its own."""

    async def on_the_page(url: str, query: str) -> float:
        async with visiting(url) as visitor:
            await visitor.rerun(query=query)
            await visitor.choose_fast_pace()
            started = time.perf_counter()
            await visitor.rerun(click="Train")
            async with asyncio.timeout(300):
                while "Test accuracy" not in visitor.status:
                    await asyncio.sleep(0.01)
            return time.perf_counter() - started

    header("Whole run, seconds", "`train`, less its start-up", "Watched", "Speed kept")
    start_up = -time.perf_counter()
    run_command("train --preset two-layer --steps 1 --no-score-test")
    start_up += time.perf_counter()
    with driver.serving() as server:
        for layers, epochs in ("deep-mlp", 20), ("lenet", 6), ("simple-cnn", 3):
            started = time.perf_counter()
            run_command(f"train --preset {layers} --epochs {epochs}")
            alone = time.perf_counter() - started - start_up
            seen = asyncio.run(on_the_page(server.url, f"layers={layers}&epochs={epochs}"))
            row(f"`{layers}`", f"{alone:.1f}", f"{seen:.1f}", against(alone / seen, 0.9))


def memory() -> None:
    header("`train --steps 100`", "Peak MB (target 400)", "Test accuracy")
    for preset in PRESETS:
        printed, megabytes = run_command(f"train --preset {preset} --steps 100 --json")
        row(f"`{preset}`", f"{megabytes:.0f}", f"{json.loads(printed)['test_accuracy']:.1%}")


if __name__ == "__main__":
    # Memory comes first: a child's peak starts from the size of its parent.
    parts = {part.__name__: part for part in (memory, pages, commands, watched)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
