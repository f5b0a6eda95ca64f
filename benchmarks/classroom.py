"""A class presses Train at once, on a real server on 127.0.0.1.

python -m benchmarks.classroom [VISITORS…] [--browsers N] [--runs N] [--query SETTINGS]
"""

import argparse
import asyncio
import random
import threading
import time
from contextlib import AsyncExitStack

import numpy as np
import psutil

from benchmarks.timing import header, row
from benchmarks.visitor import Visitor, visiting
from tests.browser import driver

CLASSROOM = [*driver.COMMAND, "--no-browser", "--classroom", "--host=127.0.0.1"]
SECONDS = 25


def processes(server: driver.Server) -> list[psutil.Process]:
    main = psutil.Process(server.process.pid)
    return [main, *main.children(recursive=True)]


def megabytes(server: driver.Server) -> float:
    """Resident memory, added up. Pages that processes share are counted for each of them."""
    return sum(process.memory_info().rss for process in processes(server)) / 1e6


def browse(url: str, count: int, ready: threading.Barrier) -> list[float]:
    """Real browsers join the class. Returns the seconds until each shows a curve."""
    with driver.chromium() as browser:
        pages = [driver.new_visitor(browser, phone=True) for _ in range(count)]
        for page in pages:
            page.goto(url)
            driver.button(page, "Clear").wait_for()
            page.wait_for_function("window.Plotly")
        ready.wait(120)
        started, seconds = time.monotonic(), []
        for page in pages:
            driver.button(page, "Train").dispatch_event("click")
        for page in pages:
            driver.wait_for(lambda page=page: driver.points(page, "loss", trace=0) > 1)
            seconds.append(time.monotonic() - started)
        pages[0].wait_for_timeout(1000 * max(0, started + SECONDS - time.monotonic()))
        return seconds


async def attend(visitor: Visitor, seed: int) -> tuple[float, float, list[float]]:
    """Seconds to a moving curve, chart updates a second after that, and the clicks' delays."""
    started, chance, clicks = time.monotonic(), random.Random(seed), []
    await visitor.rerun(click="Train")
    while (left := started + SECONDS - time.monotonic()) > 0:
        await asyncio.sleep(min(left, chance.uniform(2, 18)))
        if time.monotonic() < started + SECONDS:
            clicks.append(await visitor.rerun(click="Sample"))
    _, moved, *later = [*visitor.chart_updates, np.inf, np.inf][
        : max(2, len(visitor.chart_updates))
    ]
    ended = later[-1] if "Test accuracy" in visitor.status else time.monotonic()
    return moved - started, len(later) / (ended - moved), clicks


async def hold_class(server: driver.Server, size: int, browsers: int, query: str) -> None:
    browsers = min(browsers, size - 1)
    async with AsyncExitStack() as stack:
        visitors = []
        for _ in range(size - browsers):
            visitors.append(await stack.enter_async_context(visiting(server.url)))
            await visitors[-1].rerun(query=query)
        ready, real = threading.Barrier(2), None
        if browsers:
            url = f"{server.url}/?{query}"
            real = asyncio.create_task(asyncio.to_thread(browse, url, browsers, ready))
            await asyncio.to_thread(ready.wait, 120)
        lesson = asyncio.gather(*(attend(visitor, seed) for seed, visitor in enumerate(visitors)))
        peak = 0.0
        while not lesson.done():
            peak = max(peak, megabytes(server))
            await asyncio.sleep(1)
        first, rates, clicks = zip(*lesson.result(), strict=True)
        delays = np.concatenate(clicks)
        row(
            size,
            f"{max(first):.1f} s",
            f"{max(await real):.1f} s" if real else "",
            f"{np.median(delays):.2f} s, {np.percentile(delays, 95):.2f} s",
            f"{np.median(rates):.2f}, {min(rates):.2f}",
            f"{peak:,.0f} MB",
        )


async def repeat_runs(server: driver.Server, runs: int) -> None:
    header("Finished runs", "Memory")
    async with visiting(server.url) as visitor:
        await visitor.rerun(query="steps=1&score_test=false")
        for number in range(1, runs + 1):
            await visitor.rerun(click="Train")
            async with asyncio.timeout(60):
                while "Train" not in visitor.buttons:
                    await asyncio.sleep(0.05)
                    await visitor.rerun()
            if number % 50 == 0:
                row(number, f"{megabytes(server):,.0f} MB")
        await asyncio.sleep(1)
        before = sum(sum(process.cpu_times()[:2]) for process in processes(server))
        await asyncio.sleep(5)
        used = sum(sum(process.cpu_times()[:2]) for process in processes(server)) - before
        print(f"\nWith the page open and idle: {used / 5:.1%} of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("visitors", nargs="*", type=int, default=[1, 30, 100])
    parser.add_argument("--browsers", type=int, default=2)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--query", default="", help="such as layers=simple-cnn")
    arguments = parser.parse_args()
    header(
        "Visitors",
        "Last curve to move",
        "In the browsers",
        "Click: median, 95th percentile",
        "Updates a second: median, least",
        "Memory",
    )
    for size in arguments.visitors:
        with driver.serving(CLASSROOM, "--port") as server:
            asyncio.run(hold_class(server, size, arguments.browsers, arguments.query))
            assert "Traceback" not in server.log, server.log
    if arguments.runs:
        with driver.serving(CLASSROOM, "--port") as server:
            asyncio.run(repeat_runs(server, arguments.runs))


if __name__ == "__main__":
    main()
