import csv

from playwright.sync_api import expect

from tests.browser.driver import button, draw, points, wait_for

LINK = (
    "/race?layers=two-layer&steps=30&vary=optimizer=sgd,momentum,adam&rates=0.001,1000,0.01&seeds=3"
)


def test_a_linked_race_runs_to_a_verdict_and_all_entrants_read_a_digit(visit):
    page = visit(LINK)
    expect(page.get_by_text("SGD at rate 0.001")).to_be_visible()
    button(page, "Fast").click()
    page.locator(".st-key-transport_Race button").click()
    expect(page.locator(".verdict")).to_contain_text("Adam wins")
    expect(page.locator(".standings tr").nth(2)).to_contain_text("diverged")
    wait_for(lambda: points(page, "race") == 30)

    draw(page)
    expect(page.locator(".entrants .answer")).to_have_count(3)
    button(page, "Save & share").click()
    with page.expect_download() as download:
        button(page, "Curves as CSV").click()
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    assert len({row["run"] for row in rows}) == 9


def test_a_click_moves_the_start_on_a_surface_and_the_paths_can_be_scrubbed(visit):
    page = visit("/race?seeds=many")
    expect(page.get_by_text("Seeds can't be 'many'")).to_be_visible()
    page.get_by_role("tab", name="On a surface").click()
    expect(page.locator(".ending").first).to_contain_text("0.0133")
    wait_for(lambda: points(page, "relief", 1) == 31)

    page.locator(".player input").fill("0.5")
    expect(page.locator(".player output")).to_have_text("Step 15")
    wait_for(lambda: points(page, "relief", 1) == 17)

    page.locator(".st-key-contours .plot").click(position={"x": 480, "y": 90})
    expect(page.locator(".ending").first).not_to_contain_text("0.0133")
    expect(page.locator(".player output")).to_have_text("Step 30")
