"""A seeded random walk over whatever controls are on the page.

For a longer one: WALK_SEEDS=1,2,3 WALK_STEPS=300 pytest tests/browser/test_careless.py
"""

import os
import random
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.browser.driver import ROOT, button, draw, settle

SEEDS = [int(seed) for seed in os.environ.get("WALK_SEEDS", "0").split(",")]
STEPS = int(os.environ.get("WALK_STEPS", "40"))
PAGES = ["", "race", "inside", "lessons", "data"]
TYPED = ["0", "-1", "1e9", "0.5", "2", "", "<b>*x*</b>", "conv 99x99", "dense 3, dense 10"]
WRONG_FILES = [
    ROOT / "LICENSE",
    ROOT / "assets/shipped.digits",
    ROOT / "playground/static/icon.svg",
]
INSIDE = ":is([data-testid=stMain], [data-testid=stPopoverBody])"
CONTROLS = {
    "click": "button:enabled, [role=tab], summary, label:has(input:enabled), .nsewdrag",
    "choose": "[role=combobox]:enabled",
    "type": ":is(input[type=text], input[type=number], textarea):read-write",
    "slide": "input[type=range]:enabled",
    "upload": "[data-testid=stFileUploaderDropzone]",
    "start": "[data-testid=stBaseButton-primary]:enabled",
}
HASTY = {"force": True, "timeout": 1500}  # without waiting for the page to hold still
USABLE = """controls => controls.flatMap((control, index) => {
  const name = control.ariaLabel || control.innerText || "";
  const {x, y, width, height} = control.getBoundingClientRect();
  const menu = document.elementFromPoint(x + width / 2, y + height / 2)
    ?.closest("[data-testid=stPopoverBody], [role=listbox], [role=menu], [role=tooltip]");
  const covered = menu && !menu.contains(control);
  return covered || /Delete|^Help/.test(name) ? [] : [[index, name]];
})"""


def use_a_control(page, chance):
    kind = chance.choices(list(CONTROLS), weights=[10, 4, 3, 2, 2, 3])[0]
    found = page.locator(f"{INSIDE} :is({CONTROLS[kind]}):visible")
    if not (usable := found.evaluate_all(USABLE)):
        return page.keyboard.press("Escape")
    index, name = chance.choice(usable)
    control, quick = found.nth(index), {"timeout": 1500}
    if kind in ("click", "start"):
        control.click(click_count=chance.choice([1, 1, 2]), **HASTY)
    elif kind == "choose":
        control.click(**HASTY)
        page.get_by_role("option").first.wait_for(**quick)
        chance.choice(page.get_by_role("option").all()).click(**HASTY)
    elif kind == "type":
        control.fill(chance.choice(TYPED), **quick)
        control.press("Enter", **quick)
    elif kind == "slide":
        control.press(chance.choice(["Home", "End", "ArrowRight"]), **quick)
    else:
        control.locator("input").set_input_files(chance.choice(WRONG_FILES), **quick)
    return kind, name


def act(page, server, chance):
    roll = chance.random()
    if roll < 0.12:
        page.keyboard.press("Escape")
        return page.locator("[data-testid=stTopNavLink]").nth(chance.randrange(5)).click(**HASTY)
    if roll < 0.15:
        return page.reload()
    if roll < 0.18:
        page.go_back()
        return page.url.startswith(server.url) or page.go_forward()
    if roll < 0.24 and page.locator("canvas.upper-canvas").count():
        return draw(page, [[(chance.randrange(280), chance.randrange(280)) for _ in range(4)]])
    return use_a_control(page, chance)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_careless_visitor_meets_no_traceback_gets_not_stuck_and_loses_no_run(visit, server, seed):
    chance, page = random.Random(seed), visit("/?layers=tiny-cnn&steps=300")
    button(page, "Train").click()
    expect(page.locator(".status")).to_be_visible()
    tabs = [page, page.context.new_page()]
    tabs[1].goto(f"{server.url}/{chance.choice(PAGES)}")
    expect(tabs[1].get_by_role("link", name="Data")).to_be_visible()

    for _ in range(STEPS):
        tab = chance.choice(tabs)
        with suppress(Error):  # a control may be gone by the time of the click
            print(tab.url, act(tab, server, chance))
        if chance.random() < 0.7:
            settle(tab)
        assert not tab.get_by_text("Something went wrong").count(), server.log

    tabs[1].close()
    page.goto(f"{server.url}/data")
    page.get_by_role("tab", name="My runs").click()
    expect(page.locator("[data-testid=stMain]")).to_contain_text("tiny-cnn")
    page.goto(f"{server.url}/?layers=two-layer&steps=20")
    settle(page)
    if button(page, "Reset").is_enabled():
        button(page, "Reset").click()
    button(page, "Train").click()
    page.get_by_text("Fast", exact=True).click()
    expect(page.locator(".status")).to_contain_text("Step 20 of 20")
