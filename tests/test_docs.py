import os
import re
import shlex
import subprocess
import sys

import pytest

from core.experiment import Experiment
from tests.browser.driver import COMMAND, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def having(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("page", having("python"))
def test_python_examples_run(page, tmp_path):
    program = "\n".join(blocks(page, "python"))
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)


@pytest.mark.parametrize("page", having("sh"))
def test_shell_examples_run(page, tmp_path):
    """Blocks marked `console` start servers, take minutes or need the reader's own files."""
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        name, *arguments = shlex.split(line, comments=True)
        assert name == "digit-playground"
        subprocess.run([sys.executable, *COMMAND, *arguments], cwd=tmp_path, check=True)


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_every_setting_is_in_the_reference():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert [name for name in Experiment.model_fields if f"`{name}`" not in reference] == []
