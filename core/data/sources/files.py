"""Folders, uploads and archives as one flat list of files. Nothing is unpacked to disk."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from core.data.sources import limits
from core.errors import InputError

_ARCHIVES = (".zip", ".npz")  # an .npz is a zip of .npy files
_MAX_NESTING = 2


class Reading(ExitStack):
    """The reading of one data set: holds its archives open, and counts the bytes really read."""

    used: int = 0

    def spend(self, name: str, size: int) -> None:
        self.used += size
        limits.check_size(name, self.used, limits.MAX_BYTES, "bytes when unpacked")


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    """From the folder or archive that the user gave, its own name included."""
    size: int
    open_stored: Callable[[], IO[bytes]]
    reading: Reading

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def plain_name(self) -> str:
        return self.name.lower().removesuffix(".gz")

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.plain_name).suffix

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The content. Browsers unpack a .gz and keep its name, so the first bytes decide."""
        limits.check_size(self.name, self.size, limits.MAX_BYTES, "bytes")
        with _reporting(self.name), self.open_stored() as stored:
            is_gzipped = stored.read(2) == b"\x1f\x8b"
            stored.seek(0)
            content = gzip.GzipFile(fileobj=stored) if is_gzipped else stored
            yield io.BufferedReader(_Metered(content.read, self))

    @property
    def archive_name(self) -> str:
        """Of the archive that holds the file directly, or ""."""
        return self.path.parent.name if self.path.parent.suffix.lower() in _ARCHIVES else ""

    def check_unpacked_size(self) -> None:
        """A .gz doesn't state its size reliably, but unpacking it is far quicker than parsing."""
        if self.name.lower().endswith(".gz"):
            with replace(self, reading=Reading()).open() as stream:
                while stream.read(1 << 20):
                    pass

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()


class _Metered(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes], file: File) -> None:
        self._read, self._file = read, file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._read(min(len(buffer), 1 << 20))
        self._file.reading.spend(self._file.name, len(chunk))
        buffer[: len(chunk)] = chunk
        return len(chunk)


def on_disk(paths: list[Path], root: Path, reading: Reading) -> Iterator[File]:
    """These files, and the files in these folders, named from `root` down."""
    for path in paths:
        with _reporting(path.name):
            for found in _walk(path, seen=set()):
                name = PurePosixPath(found.relative_to(root).as_posix())
                yield File(name, found.stat().st_size, partial(_open_path, found), reading)


def in_memory(contents: Mapping[str, bytes], reading: Reading) -> Iterator[File]:
    for name, content in contents.items():
        if not _is_litter(path := _as_path(name)):
            yield File(path, len(content), partial(io.BytesIO, content), reading)


def unpacked(file: File, depth: int = 0) -> Iterator[File]:
    """The file itself or, for an archive, the files in it."""
    if file.suffix not in _ARCHIVES:
        yield file
        return
    limits.check(file.name, depth, _MAX_NESTING, "archives around it")
    limits.check_size(file.name, file.size, limits.MAX_BYTES, "bytes")
    with _reporting(file.name):
        if depth:  # a zip is read by seeking, which is slow inside another zip
            stored: IO[bytes] = io.BytesIO(file.read())
        else:
            stored = file.reading.enter_context(file.open_stored())
        archive = zipfile.ZipFile(stored)
    size = sum(member.file_size for member in archive.infolist())
    limits.check_size(file.name, size, limits.MAX_BYTES, "bytes when unpacked")
    for member in archive.infolist():
        if member.is_dir() or _is_litter(path := _as_path(member.filename)):
            continue
        if member.flag_bits & 1:
            raise InputError(f"{file.name} has a password. Unpack it, or zip it again without.")
        # Python unpacks the other methods with no bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{file.name} is packed in an unusual way. Zip it with Deflate.")
        if member.header_offset < 0:
            raise damaged(file.name)
        opener = partial(archive.open, member)
        yield from unpacked(
            File(file.path / path, member.file_size, opener, file.reading), depth + 1
        )


def damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or cut short. Copy or download it again.")


def _open_path(path: Path) -> IO[bytes]:
    return path.open("rb")


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir() and path.resolve() not in seen:  # a link may lead back up
        seen.add(path.resolve())
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "__MACOSX")):
                yield from _walk(child, seen)


def _as_path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/").lstrip("/"))


def _is_litter(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except (
        EOFError,
        zlib.error,
        gzip.BadGzipFile,
        zipfile.BadZipFile,
        NotImplementedError,
        UnicodeDecodeError,
    ) as error:
        raise damaged(name) from error
    except OSError as error:
        raise InputError(f"{name} can't be read: {error.strerror or error}.") from error
