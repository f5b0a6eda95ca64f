"""A process that trains slices of runs. It remembers nothing, so it can be replaced at any time.

It is a plain subprocess on two pipes. When the server ends, however it ends, the pipes close and
the worker leaves.
"""

import importlib
import os
import pickle
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from core.run import Run
from core.training import advance
from playground.runs.shelf import Ticket, take

# Ctrl-C reaches every process of a terminal. Only the server should act on it.
_PROGRAM = """
import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)
from playground.runs.worker import serve; serve()
"""


class WorkerLost(Exception):
    """The process was killed, or ran out of memory."""


class Worker:
    def __init__(self, shelf: Path) -> None:
        root = str(Path(__file__).resolve().parents[2])
        search_path = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
        one_thread = dict.fromkeys(["OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, str(shelf)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | one_thread | {"PYTHONPATH": search_path},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        self.pid = self._process.pid

    def advance(
        self, run: Run, data: Ticket, until: float, seconds: float, threads: int
    ) -> tuple[Run, float]:
        """The run, and the CPU seconds that the worker spent on it."""
        assert self._process.stdin
        assert self._process.stdout
        try:
            task = (run, data, {"until": until, "seconds": seconds, "threads": threads})
            pickle.dump(task, self._process.stdin, protocol=5)
            self._process.stdin.flush()
            result: tuple[Run, float] = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            raise WorkerLost from error
        return result

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass


def serve() -> None:
    if sys.platform != "win32":
        os.nice(5)  # the page comes first
    importlib.import_module("playground.lessons")  # the bug lab's faulty parts
    tasks, results, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    try:
        while True:
            run, ticket, options = pickle.load(tasks)
            started = time.process_time()
            run = advance(run, take(ticket), **options)
            pickle.dump((run, time.process_time() - started), results, protocol=5)
            results.flush()
    except EOFError, BrokenPipeError, pickle.UnpicklingError:
        shutil.rmtree(sys.argv[1], ignore_errors=True)  # the server died before it could tidy up
        os._exit(0)
