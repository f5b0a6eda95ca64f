"""A run as one file: a zip of `run.json` and plain arrays. `docs/files.md` gives the format.

A saved model is a run file too. Nothing in it is code, and nothing in it is trusted: every array's
size follows from the validated settings, and is checked before the array is read.
"""

import io
import json
import math
import os
import uuid
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tokenize import TokenError
from typing import IO, Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from core.arrays import Array, Shape
from core.errors import InputError, explain
from core.experiment import Experiment
from core.history import HISTORY_BYTES
from core.limits import ENGINE, Limits
from core.optimizers import Optimizer
from core.run import CURVE, Check, Frame, Run, Score, Source, Status

FORMAT = "digit-playground run"
VERSION = 1
SUFFIX = ".digits"
MAX_NAME = 200
MAX_JSON_BYTES = 2_000_000
_FLOAT = np.dtype("<f4")
_FOREIGN = "It is not a run saved by Digit Playground."
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError),  # from the zip
    *(ValueError, OverflowError, TypeError, SyntaxError, TokenError),  # from an array's header
)


class _Label(BaseModel):
    """The part of `run.json` that every version has."""

    format: str = ""
    version: int = 0


class _Header(_Label):
    name: Annotated[str, Field(max_length=MAX_NAME)]
    experiment: dict[str, Any]
    source: Source
    step: NonNegativeInt
    status: Status
    checks: tuple[Check, ...]
    validation: Score
    test: Score
    frames: tuple[NonNegativeInt, ...]
    has_optimizer_state: bool
    begun_from: str | None = None

    def is_possible(self, total_steps: int) -> bool:
        """Whether training could have led to this. The rest of the program relies on that."""
        finished = self.step == total_steps and self.validation.examples > 0
        return (
            self.step <= total_steps
            and (finished or self.status != "finished")
            and (len(self.checks) > 0 or self.step == 0 or self.status == "diverged")
            and all(0 <= score.correct <= score.examples for score in (self.validation, self.test))
            and all(math.isfinite(sum(check)) for check in self.checks)
            and all(
                a < b
                for steps in (self.frames, [check.step for check in self.checks])
                for a, b in pairwise([-1, *steps, self.step + 1])
            )
        )


def weights_only(run: Run) -> Run:
    """A much smaller run, without history or optimizer state. Training on starts that afresh."""
    return replace(run, history=(), optimizer_state=np.zeros_like(run.optimizer_state))


def run_to_bytes(run: Run, name: str = "") -> bytes:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "name": name[:MAX_NAME],
        "experiment": run.experiment.model_dump(),
        "source": run.source._asdict(),
        "step": run.step,
        "status": run.status,
        "checks": [check._asdict() for check in run.checks],
        "validation": run.validation._asdict(),
        "test": run.test._asdict(),
        "frames": [frame.step for frame in run.history],
        "has_optimizer_state": bool(run.optimizer_state.any()),
        "begun_from": run.begun_from,
    }
    arrays = {"values": run.values, "curve": run.curve}
    if header["has_optimizer_state"]:
        arrays["optimizer_state"] = run.optimizer_state
    arrays |= {f"frame_{frame.step}": frame.values for frame in run.history}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        text = json.dumps(header, indent=1, ensure_ascii=False)
        archive.writestr(zipfile.ZipInfo("run.json"), text.encode(errors="replace"))
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return content.getvalue()


def save_run(run: Run, path: Path | str, name: str = "") -> None:
    """Write beside `path` and then rename, so that a failure never harms a file that is there."""
    path = Path(path)
    partial = path.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with partial.open("xb") as file:
            file.write(run_to_bytes(run, name))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Can't save {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def load_run(path: Path | str) -> Run:
    return load_named_run(path)[0]


def load_named_run(path: Path | str) -> tuple[Run, str]:
    try:
        with Path(path).open("rb") as file:
            return read_run(file, str(path))
    except OSError as error:
        raise InputError(f"Can't open {path}: {error.strerror}.") from None


def read_run(
    file: IO[bytes], file_name: str, limits: Limits = ENGINE, history_bytes: int = HISTORY_BYTES
) -> tuple[Run, str]:
    """The run, with as much history as fits, and the name that it was saved under."""
    try:
        if file.read(2) != b"PK":
            raise InputError(_FOREIGN)
        with zipfile.ZipFile(file) as archive:
            header = _read_header(archive)
            return _assemble(header, archive, limits, history_bytes), header.name
    except InputError as error:
        cause = str(error)
    except ValidationError as error:
        cause = f"It is damaged. {explain(error)}"
    except _DAMAGE:
        cause = "It is damaged or incomplete. Save or copy it again."
    raise InputError(f"Can't open {file_name}. {cause}")


def _read_header(archive: zipfile.ZipFile) -> _Header:
    # Other methods unpack a whole block at once, however little is asked for.
    methods = {member.compress_type for member in archive.infolist()}
    if "run.json" not in archive.namelist() or methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError(_FOREIGN)
    text = archive.open("run.json").read(MAX_JSON_BYTES)
    label = _Label.model_validate_json(text)
    if label.format != FORMAT:
        raise InputError(_FOREIGN)
    if label.version > VERSION:
        raise InputError(
            f"It was saved by a newer Digit Playground (format {label.version}). Please upgrade."
        )
    return _Header.model_validate_json(text)


def _assemble(header: _Header, archive: zipfile.ZipFile, limits: Limits, history_bytes: int) -> Run:
    experiment, source = Experiment(**header.experiment), header.source
    total_steps = experiment.total_steps(source.train_count)
    if len(source.class_names) < 2 or source.train_count < 1 or not header.is_possible(total_steps):
        raise ValueError("no run can have come to this")
    architecture = experiment.architecture(len(source.class_names))
    limits.check(architecture, experiment.batch_size, total_steps)

    def read(key: str, shape: Shape, dtype: np.dtype[Any] = _FLOAT) -> Array:
        with archive.open(f"{key}.npy") as member:
            np.lib.format.read_magic(member)
            if np.lib.format.read_array_header_1_0(member) != (shape, False, dtype):
                raise ValueError("not the array that the settings call for")
            # Asking for one byte more reaches the end, where the checksum is verified.
            content = member.read(math.prod(shape) * dtype.itemsize + 1)
            return np.frombuffer(content, dtype).reshape(shape)

    values, curve = read("values", (architecture.size,)), read("curve", (header.step,), CURVE)
    if not np.isfinite(curve.view(_FLOAT)).all():
        raise ValueError("a step whose loss is no number is never recorded")
    state = (Optimizer.parse(experiment.optimizer).slots, architecture.parameter_count)
    has_state = header.has_optimizer_state
    run = Run(
        experiment,
        source,
        values=values,
        optimizer_state=read("optimizer_state", state) if has_state else np.zeros(state, _FLOAT),
        step=header.step,
        status=header.status,
        curve=curve,
        checks=header.checks,
        history=tuple(Frame(step, values) for step in header.frames),
        history_bytes=history_bytes,
        validation=header.validation,
        test=header.test,
        begun_from=header.begun_from,
    ).within_budget()  # only the frames that it keeps are read
    frames = (Frame(step, read(f"frame_{step}", values.shape)) for step, _ in run.history)
    return replace(run, history=tuple(frames))
