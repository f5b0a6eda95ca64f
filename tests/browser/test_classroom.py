import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import COMMAND, button, new_visitor, serving, wait_for

CLASSROOM = [*COMMAND, "--no-browser", "--classroom", "--host=127.0.0.1"]


def test_a_lesson_with_a_teacher_and_two_students(browser):
    with serving(CLASSROOM, "--port") as server:
        secret = wait_for(lambda: re.search(r"secret: +(\S+)", server.log))[1]
        teacher, quick, slow = (
            new_visitor(browser),
            new_visitor(browser, phone=True),
            new_visitor(browser),
        )

        teacher.goto(f"{server.url}/classroom")
        expect(teacher.locator(".join")).to_contain_text(server.url)
        assert teacher.locator(".join img").bounding_box()["height"] > 400
        teacher.get_by_role("tab", name="Teacher").click()
        for attempt, result in ("guess", "That is not the secret"), (secret, "Connected"):
            teacher.get_by_role("textbox", name="Secret").fill(attempt)
            button(teacher, "Sign in").click()
            expect(teacher.get_by_text(result)).to_be_visible()
        assert secret not in teacher.content() + teacher.url

        quick.goto(f"{server.url}/?layers=two-layer&steps=30")
        quick.get_by_text("Fast", exact=True).tap()
        button(quick, "Train").tap()
        expect(quick.locator(".status")).to_contain_text("Test accuracy")
        slow.goto(quick.url)
        expect(slow.get_by_text("Press Train")).to_be_visible()  # nothing of the other's run

        slow.goto(f"{server.url}/?layers=dense+5000,dense+10")
        expect(slow.get_by_text("parameters, and the limit is 1,000,000")).to_be_visible()
        slow.goto(f"{server.url}/?epochs=300")
        button(slow, "Train").click()
        button(teacher, "Stop").click()
        expect(slow.get_by_text("The teacher stopped this run.")).to_be_visible()

        quick.goto(f"{server.url}/classroom")
        quick.get_by_role("textbox", name="Nickname").fill("=<b>x</b>")
        button(quick, "Post").tap()
        expect(quick.locator(".ranking")).to_contain_text("=<b>x</b>")
        quick.get_by_role("tab", name="Teacher").tap()
        expect(button(quick, "Sign in")).to_be_visible()
        with teacher.expect_download() as download:
            button(teacher, "Download the board").click()
        assert download.value.path().read_text().splitlines()[1].startswith("'=<b>x</b>,0.")
        assert "Traceback" not in server.log


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_only_this_machine_can_connect_and_no_process_is_left_behind(how, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving([*COMMAND, "--no-browser"], "--port") as server:
        process = psutil.Process(server.process.pid)
        assert {connection.laddr.ip for connection in process.net_connections()} == {"127.0.0.1"}
        workers = process.children(recursive=True)
        assert workers
        process.send_signal(getattr(signal, how))
        server.process.wait(30)

        def has_left(worker):
            try:
                return worker.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        wait_for(lambda: all(map(has_left, workers)))
        assert "Traceback" not in server.log
        assert not list(tmp_path.glob("digit-playground-*"))
