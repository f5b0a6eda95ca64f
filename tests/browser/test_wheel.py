import os
import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.browser.driver import ROOT, button, draw, new_visitor, serving


def test_the_wheel_runs_outside_the_checkout(browser, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    program = (
        f"import core; assert core.__file__.startswith({str(site)!r}); import playground.__main__"
    )
    environment = os.environ | {"PYTHONPATH": str(site)}
    with serving(["-B", "-c", program, "--no-browser"], "--port", env=environment) as server:
        page = new_visitor(browser)
        page.goto(server.url)
        draw(page)
        expect(page.locator(".st-key-prediction")).to_have_text("7")
        button(page, "Step").click()
        expect(page.locator(".status")).to_contain_text("Step 1 of")
        assert f"URL: {server.url}" in server.log  # its own configuration came along
        page.context.close()
