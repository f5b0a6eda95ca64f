"""The default race in a real browser: `python -m benchmarks.race`. Needs the `test` extra."""

import os
import time

import psutil

from tests.browser.driver import button, chromium, new_visitor, serving, settle

HAS_POINTS = "document.querySelector('.st-key-race .plot')?._fullData?.at(-1)?.x?.length > 0"


def cpu_seconds(pid: int) -> float:
    """Of the server and its workers."""
    server = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in [server, *server.children()])


def main() -> None:
    with serving() as server, chromium() as browser:
        page = new_visitor(browser)
        page.goto(f"{server.url}/race")
        page.get_by_text("Press Race").wait_for()
        page.wait_for_timeout(2000)  # a person reads the page before the click
        for pace in "Watch", "Fast":
            button(page, pace).click()
            settle(page)
            started, used = time.perf_counter(), cpu_seconds(server.process.pid)
            page.locator(".st-key-transport_Race button").click()
            page.wait_for_function(HAS_POINTS)
            first = time.perf_counter() - started
            decided = page.locator(".verdict").filter(has_not_text="Racing")
            decided.wait_for(timeout=120_000)
            print(
                f"{pace}: first points after {first:.1f} s, "
                f"decided after {time.perf_counter() - started:.1f} s, "
                f"{cpu_seconds(server.process.pid) - used:.1f} s of CPU, "
                f"load {os.getloadavg()[0]:.1f}: {' '.join(decided.inner_text().split())}"
            )
            button(page, "Reset").click()
            settle(page)


if __name__ == "__main__":
    main()
