import re

from playwright.sync_api import expect

from tests.browser.driver import button, draw, settle


def click_cell(page, key, across, down):
    area = page.locator(f".st-key-{key} .nsewdrag")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_a_drawn_digit_is_followed_from_the_flow_to_one_cells_arithmetic(visit):
    page = visit("/inside")
    draw(page, [[(140, 50), (140, 140), (140, 230)]])
    expect(page.locator(".flow .best b")).to_have_text("1")

    page.get_by_role("button", name="Conv 1, map 3").first.click()
    expect(page.get_by_role("slider", name="Filter")).to_have_value("3")
    click_cell(page, "inside_map", 0.01, 0.01)
    expect(page.get_by_role("slider", name="Row")).to_have_value("1")
    expect(page.locator(".numbers").first).to_have_text(re.compile("^0+$"))  # blank paper

    page.reload()
    expect(page.get_by_role("slider", name="Filter")).to_have_value("3")


def test_a_run_is_followed_to_its_end_and_its_mistakes_open(visit):
    page = visit("/?layers=two-layer&steps=9000")
    button(page, "Fast").click()
    settle(page)
    button(page, "Train").click()
    expect(page.locator(".st-key-status")).to_contain_text("Step")
    page.get_by_role("link", name="Inside").click()
    who = page.locator(".st-key-inside_digit")
    expect(who).to_contain_text("your run at step")
    expect(page.locator(".st-key-inside_top")).to_contain_text("9,000")

    page.get_by_role("tab", name="Mistakes").click()
    click_cell(page, "inside_confusion", 0.35, 0.35)
    expect(page.get_by_text("3 read as 3", exact=True)).to_be_visible()
    settle(page)
    page.locator(".st-key-inside_errors button").first.click()
    expect(who).to_contain_text("The label is 3")
    expect(who).to_contain_text("at step 9,000")
    expect(page.locator(".flow .best b")).to_have_text("3")

    page.get_by_role("slider", name="Step").press("Home")
    expect(who).to_contain_text("at step 0")
