from playwright.sync_api import expect

from tests.browser.driver import button, points, settle, wait_for


def test_a_student_mends_a_fault_trains_and_takes_the_network_away(visit):
    page = visit("/lessons?lesson=bug-lab&seed=3&mended=loss")
    button(page, "Check gradients").click()
    expect(page.locator(".lesson-walk .wrong")).to_contain_text("Flipped sigmoid")

    page.get_by_text("Mend the sigmoid").click()
    expect(page.get_by_text("had lost its minus")).to_be_visible()
    expect(page.locator(".lesson-walk")).to_have_count(0)
    button(page, "Train").click()
    page.locator(".lesson-verdict").wait_for()
    page.reload()
    expect(page.locator(".lesson-verdict")).to_contain_text("With 4 faults left")
    wait_for(lambda: points(page, "lesson_chart_0") > 10)

    settle(page)
    button(page, "Open in").click()
    page.get_by_text("The Playground: Yours").click()
    expect(page.locator(".stack")).to_contain_text("Reversing flatten")


def test_a_bad_link_is_explained_and_the_first_lesson_runs_in_one_click(visit):
    page = visit("/lessons?lesson=dropout&variant=mine")
    expect(page.get_by_role("alert")).to_contain_text("dropout has no variant 'mine'")
    button(page, "Run").click()
    expect(page.locator(".lesson-verdict")).to_contain_text("AdaGrad 0.0007")
    expect(page.locator(".st-key-lesson_code")).to_contain_text("class Momentum")

    page.get_by_role("tab", name="Convolution").click()
    expect(page.get_by_role("heading", name="Nobody designs the filters")).to_be_visible()
