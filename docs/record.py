"""Records the README's animation from the real app: `python -m docs.record`."""

import io
import time
from collections.abc import Callable

from PIL import Image

from tests.browser.driver import ROOT, button, chromium, draw, new_visitor, serving, settle

THREE = [[(80, 60), (140, 35), (185, 70), (125, 130), (195, 170), (160, 235), (75, 225)]]


def main() -> None:
    frames: list[tuple[Image.Image, int]] = []
    with serving() as server, chromium() as browser:
        page = new_visitor(browser)

        def snap(milliseconds: int) -> None:
            frames.append((Image.open(io.BytesIO(page.screenshot())), milliseconds))

        def film(done: Callable[[], object]) -> None:
            while not done():
                snap(150)
                time.sleep(0.5)
            page.wait_for_timeout(1500)
            snap(2500)

        def go_to(name: str) -> None:
            page.get_by_role("link", name=name).click()
            page.mouse.move(0, 0)
            page.wait_for_timeout(2500)

        page.goto(server.url)
        draw(page, THREE)
        page.locator(".stMain").evaluate("main => main.scrollTo(0, 0)")
        settle(page)
        button(page, "Train").click()
        page.mouse.move(0, 0)
        page.locator(".status").wait_for()
        film(page.get_by_text("Test accuracy").count)
        frames.insert(0, frames[-1])  # what a viewer without animation shows
        go_to("Inside")
        snap(2500)
        go_to("Race")
        page.locator(".st-key-transport_Race button").click()
        film(page.locator(".verdict").filter(has_not_text="Racing").count)

    (first, *others), durations = zip(*frames, strict=True)
    first.save(ROOT / "docs/tour.webp", append_images=others, duration=durations, quality=80)


if __name__ == "__main__":
    main()
