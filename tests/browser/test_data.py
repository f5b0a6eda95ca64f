import csv
from pathlib import Path

from playwright.sync_api import expect

from core.data.dataset import Dataset
from core.data.sources import read_dataset
from core.experiment import Experiment
from core.export import pictures_csv
from core.runfile import load_run, run_to_bytes
from core.training import fit
from tests.browser.driver import button, choose, draw, points, settle, wait_for


def upload(page, files):
    payloads = [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files.items()]
    page.locator("input[type=file]").set_input_files(payloads)


def download(page, name, folder):
    with page.expect_download() as started:
        button(page, name).click()
    started.value.save_as(path := Path(folder, started.value.suggested_filename))
    return path


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_a_teacher_opens_what_was_handed_in_and_builds_on_it(visit, mnist, tmp_path):
    data = Dataset("<b>ours.csv", mnist.images[:200], mnist.labels[:200])
    run = fit(Experiment(layers="two-layer", steps=20), data)
    page = visit("/data")

    upload(page, {data.name: pictures_csv(data).encode()})
    expect(page.get_by_text("200 pictures in 10 classes")).to_be_visible()
    button(page, "Use this data").click()
    expect(page.get_by_text("learn from <b>ours.csv")).to_be_visible()

    open_tab(page, "My runs")
    upload(page, {"cut.digits": run_to_bytes(run)[:999], "Ann.digits": run_to_bytes(run, "Ann")})
    expect(page.get_by_text("Can't open cut.digits. It is damaged")).to_be_visible()
    page.locator(".stCheckbox").click()
    assert wait_for(lambda: points(page, "compared_runs")) == len(run.checks)
    with download(page, "Curves as CSV", tmp_path).open() as file:
        assert [row["run"] for row in csv.DictReader(file)] == ["Ann"] * 21
    button(page, "More").click()
    saved = load_run(download(page, "Save the run", tmp_path))
    assert saved.values.tobytes() == run.values.tobytes()
    page.keyboard.press("Escape")

    open_tab(page, "Your own data")
    button(page, "Add to My handwriting").click()
    expect(page.get_by_text("of your 200 digits")).to_be_visible()
    choose(page, "Model", "Ann")
    draw(page)
    page.locator(".st-key-handwriting_add button:enabled").click()
    expect(page.get_by_text("of your 201 digits")).to_be_visible()
    assert len(read_dataset(download(page, "Download", tmp_path))) == 201
    button(page, "Fine-tune").click()
    expect(page.locator(".tuned")).to_contain_text("1,000 of MNIST's test digits")

    open_tab(page, "My runs")
    page.reload()
    button(page, "Open").click()
    expect(page.locator(".status")).to_contain_text("My handwriting and MNIST")
    button(page, "Save & share").click()
    expect(page.get_by_text("no link or script can repeat it")).to_be_visible()
