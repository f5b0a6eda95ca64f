from playwright.sync_api import expect

from tests.browser.driver import button


def test_a_fault_is_named_while_it_trains_and_one_click_mends_it(visit):
    page = visit("/?layers=two-layer&init=0&steps=100000&checks=200")
    button(page, "Train").click()
    expect(page.locator(".diagnosis")).to_contain_text("All weights start at zero")
    expect(button(page, "Pause")).to_be_visible()
    button(page, "Use He init").click()
    expect(page.locator(".diagnosis")).to_have_count(0)
    button(page, "Save & share").click()
    expect(page.get_by_text("/?layers=two-layer&steps=100000&checks=200&seed=0")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Pause").click()
