import re

from playwright.sync_api import expect

from tests.browser.driver import button, choose, draw, points, settle, wait_for


def prediction(page):
    return page.locator(".st-key-prediction")


def status(page):
    return page.locator(".status")


def step(page):
    return int(re.search(r"Step ([\d,]+)", status(page).inner_text())[1].replace(",", ""))


def test_train_watch_and_draw(visit):
    page = visit("/?steps=400")
    filters = page.get_by_alt_text("Filters").first
    noise = filters.get_attribute("src")
    page.get_by_text("Slow", exact=True).click()
    settle(page)
    button(page, "Train").click()
    first = wait_for(lambda: points(page, "loss"))
    page.evaluate("window.plot = document.querySelector('.st-key-loss .plot')")
    wait_for(lambda: points(page, "loss") > first)
    draw(page)  # while it trains
    choose(page, "Learning rate", "0.003")
    expect(page.locator(".st-key-loss")).to_contain_text("rate 0.003")
    assert page.evaluate("window.plot.isConnected"), "the chart was remounted"

    page.get_by_role("link", name="Inside").click()
    page.wait_for_url("**/inside")
    page.go_back()
    page.reload()
    page.get_by_text("Fast", exact=True).click()
    expect(status(page)).to_contain_text(re.compile(r"Test accuracy 9\d\.\d\d%"))
    expect(prediction(page)).to_have_text("7")
    expect(page.get_by_text("says your run at step 400")).to_be_visible()
    assert filters.get_attribute("src") != noise

    button(page, "Reset").click()
    expect(page.locator(".st-key-loss")).to_contain_text("Previous run")
    expect(page.get_by_text("says the shipped model")).to_be_visible()


def test_step_resume_and_pause_keep_the_zoom(visit):
    page = visit("/?layers=two-layer&epochs=50")
    for count in 1, 2:
        button(page, "Step").click()
        expect(status(page)).to_contain_text(f"Step {count} of")
    button(page, "Resume").click()
    wait_for(lambda: step(page) > 100)
    box = page.locator(".st-key-loss .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] + 90, steps=3)
    page.mouse.up()
    shown = "document.querySelector('.st-key-loss .plot')._fullLayout.xaxis"
    wait_for(lambda: not page.evaluate(f"{shown}.autorange"))
    zoomed, before = page.evaluate(f"{shown}.range"), step(page)
    wait_for(lambda: step(page) > before)
    button(page, "Pause").click()
    expect(button(page, "Resume")).to_be_visible()
    assert page.evaluate(f"{shown}.range") == zoomed


def test_the_shipped_model_reads_before_training_and_buttons_work_by_touch(visit):
    page = visit(phone=True)
    expect(page.get_by_text("Draw a digit for the shipped model")).to_be_visible()
    expect(prediction(page)).to_have_text("")
    draw(page, [[(60, 70), (60, 210)], [(130, 70), (230, 70), (170, 210)]])
    expect(prediction(page)).to_have_text("17")
    button(page, "Undo").tap()
    expect(prediction(page)).to_have_text("1")
    page.get_by_text("Why was it misread?").tap()
    expect(page.get_by_text("Nearest training digits")).to_be_visible()
    button(page, "Clear").tap()
    expect(prediction(page)).to_have_text("")
    draw(page)
    expect(prediction(page)).to_have_text("7")
    button(page, "Sample").tap()
    expect(page.get_by_text("The label is 2")).to_be_visible()
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390


def test_settings_hold_when_their_widgets_load_late_or_are_folded_away(visit, server):
    page, held = visit("/_stcore/health"), []
    page.route(re.compile(r"/Selectbox\.[^/]*\.js"), lambda route: held.append(route))
    page.goto(server.url + "/?layers=deep-mlp")
    button(page, "Sample").click()
    expect(page.get_by_text("The label is")).to_be_visible()
    held[0].continue_()
    expect(page.get_by_role("combobox", name="Architecture")).to_have_value("deep-mlp")

    editor = page.get_by_role("textbox", name="One layer a line")
    button(page, "Layers").click()
    expect(editor).to_have_value("dense 100\nrelu\n" * 4 + "dense 10")
    page.keyboard.press("Escape")
    settle(page)
    choose(page, "Architecture", "two-layer")
    button(page, "Layers").click()
    expect(editor).to_have_value("dense 50\nrelu\ndense 10")


def test_bad_input_is_explained_and_a_diverging_run_stops(visit):
    page = visit("/?dropout=7")
    expect(page.get_by_text("This link was not followed. Dropout can't be '7'")).to_be_visible()
    button(page, "Layers").click()
    editor = page.get_by_role("textbox", name="One layer a line")
    editor.fill("dense 30\nmaxpool 2\ndense 10")
    button(page, "Apply").click()
    expect(page.get_by_text("Layer 2 (maxpool 2): It needs a picture")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("The layers were not changed")).to_be_visible()
    button(page, "Layers").click()
    expect(editor).to_have_value("dense 30\nmaxpool 2\ndense 10")
    editor.fill("dense 30\ndense 30\ndense 10")
    button(page, "Apply").click(delay=60)  # as a hand does: pressing and letting go both report
    expect(page.locator(".stack")).to_contain_text("23,550 params")
    page.keyboard.press("Escape")
    settle(page)
    choose(page, "Optimizer", "SGD")
    expect(page.get_by_role("combobox", name="Learning rate")).to_have_value("0.1")
    choose(page, "Learning rate", "10")
    button(page, "Train").click()
    expect(status(page)).to_contain_text("Diverged")
    expect(page.locator(".st-key-advice")).to_contain_text("diverged")
    assert wait_for(lambda: points(page, "loss", trace=0))
