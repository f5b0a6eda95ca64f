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
from dataclasses import replace
from pathlib import Path
from typing import IO, Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from core.arrays import Array, Shape
from core.errors import InputError, explain
from core.experiment import Experiment
from core.history import frame_budget
from core.limits import ENGINE, Limits
from core.optimizers import Optimizer
from core.run import CURVE, Check, Frame, Run, Score, Source, Status

FORMAT = "digit-playground run"
VERSION = 1
SUFFIX = ".digits"
MAX_JSON_BYTES = 2_000_000
_FLOAT = np.dtype("<f4")


class _Label(BaseModel):
    """The part of `run.json` that every version has."""

    format: str
    version: int


class _Header(_Label):
    model_config = ConfigDict(allow_inf_nan=False)

    name: Annotated[str, Field(max_length=200)]
    experiment: dict[str, Any]
    source: Source
    step: NonNegativeInt
    status: Status
    checks: tuple[Check, ...]
    validation: Score
    test: Score
    frames: tuple[NonNegativeInt, ...]
    has_optimizer_state: bool


def weights_only(run: Run) -> Run:
    """A much smaller run, without history or optimizer state. Training on starts that afresh."""
    return replace(run, history=(), optimizer_state=np.zeros_like(run.optimizer_state))


def run_to_bytes(run: Run, name: str = "") -> bytes:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "name": name,
        "experiment": run.experiment.model_dump(),
        "source": run.source._asdict(),
        "step": run.step,
        "status": run.status,
        "checks": [check._asdict() for check in run.checks],
        "validation": run.validation._asdict(),
        "test": run.test._asdict(),
        "frames": [frame.step for frame in run.history],
        "has_optimizer_state": bool(run.optimizer_state.any()),
    }
    arrays = {"values": run.values, "curve": run.curve}
    if header["has_optimizer_state"]:
        arrays["optimizer_state"] = run.optimizer_state
    arrays |= {f"frame_{frame.step}": frame.values for frame in run.history}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("run.json"), json.dumps(header, indent=1))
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
        partial.unlink(missing_ok=True)


def load_run(path: Path | str) -> Run:
    try:
        with Path(path).open("rb") as file:
            return read_run(file, str(path))[0]
    except OSError as error:
        raise InputError(f"Can't open {path}: {error.strerror}.") from None


def read_run(file: IO[bytes], file_name: str, limits: Limits = ENGINE) -> tuple[Run, str]:
    """The run, and the name that it was saved under."""
    foreign = InputError(f"{file_name} is not a run saved by Digit Playground.")
    if file.read(2) != b"PK":
        raise foreign
    try:
        with zipfile.ZipFile(file) as archive:
            if "run.json" not in archive.namelist():
                raise foreign
            text = archive.open("run.json").read(MAX_JSON_BYTES)
            label = _Label.model_validate_json(text)
            if label.format != FORMAT:
                raise foreign
            if label.version > VERSION:
                raise InputError(
                    f"{file_name} was saved by a newer Digit Playground (format {label.version}). "
                    "Upgrade to open it."
                )
            header = _Header.model_validate_json(text)
            return _assemble(header, archive, limits), header.name
    except InputError:
        raise
    except ValidationError as error:
        raise InputError(f"{file_name} is damaged. {explain(error)}") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError):
        raise InputError(f"{file_name} is damaged or incomplete. Save or copy it again.") from None


def _assemble(header: _Header, archive: zipfile.ZipFile, limits: Limits) -> Run:
    experiment, source = Experiment(**header.experiment), header.source
    if len(source.class_names) < 2 or source.train_count < 1:
        raise ValueError("no data")
    architecture = experiment.architecture(len(source.class_names))
    total_steps = experiment.total_steps(source.train_count)
    limits.check(architecture, experiment.batch_size, total_steps)
    if header.step > total_steps or len(header.frames) > frame_budget(4 * architecture.size):
        raise ValueError("more than the settings allow")
    if header.status == "finished" and header.validation.examples < 1:
        raise ValueError("finished without a score")

    def read(key: str, shape: Shape, dtype: np.dtype[Any] = _FLOAT) -> Array:
        with archive.open(f"{key}.npy") as member:
            np.lib.format.read_magic(member)
            if np.lib.format.read_array_header_1_0(member) != (shape, False, dtype):
                raise ValueError("not the array that the settings call for")
            # Asking for one byte more reaches the end, where the checksum is verified.
            content = member.read(math.prod(shape) * dtype.itemsize + 1)
            return np.frombuffer(content, dtype).reshape(shape)

    size = (architecture.size,)
    state = (Optimizer.parse(experiment.optimizer).slots, architecture.parameter_count)
    has_state = header.has_optimizer_state
    return Run(
        experiment,
        source,
        values=read("values", size),
        optimizer_state=read("optimizer_state", state) if has_state else np.zeros(state, _FLOAT),
        step=header.step,
        status=header.status,
        curve=read("curve", (header.step,), CURVE),
        checks=header.checks,
        history=tuple(Frame(step, read(f"frame_{step}", size)) for step in header.frames),
        validation=header.validation,
        test=header.test,
    )
