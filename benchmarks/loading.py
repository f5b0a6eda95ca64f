"""Time and peak memory of reading each kind of data file, made here from MNIST.

    python benchmarks/loading.py [--counts 60000 240000] [--kinds csv idx]

Each file is read in a fresh process, so the figures include Python's start-up and the imports.
Peak memory is read from /proc, so this needs Linux.
"""

import argparse
import gzip
import io
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import savemat

from core.arrays import Indices, Pixels
from core.data.dataset import Dataset
from core.data.mnist import load_mnist

TARGET_COUNT, TARGET_SECONDS, TARGET_MB = 60_000, 5, 1000  # for the plain CSV, of 110 MB
READER = """
import pathlib, re, sys, time
from core.data.sources import read_dataset
data = read_dataset(pathlib.Path(sys.argv[1]))
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time(), peak, data.fingerprint)
"""


def write_csv(path: Path, images: Pixels, labels: Indices, scaled: bool = False) -> None:
    cells = np.array(
        [f"{value / 255:.4f}" if scaled else str(value) for value in range(256)], object
    )
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else path.open("w") as file:
        for label, image in zip(labels, images, strict=True):
            file.write(f"{label},{','.join(cells[image.ravel()].tolist())}\n")


def write_idx(path: Path, images: Pixels, labels: Indices) -> None:
    path.mkdir()
    for name, array in ("images-idx3", images), ("labels-idx1", labels.astype(np.uint8)):
        header = struct.pack(f">{1 + array.ndim}I", 0x800 + array.ndim, *array.shape)
        (path / f"train-{name}-ubyte.gz").write_bytes(gzip.compress(header + array.tobytes(), 1))


def write_npz(path: Path, images: Pixels, labels: Indices) -> None:
    np.savez_compressed(path, x_train=images, y_train=labels)


def write_mat(path: Path, images: Pixels, labels: Indices) -> None:
    savemat(path, {"data": images.reshape(-1, 784).T, "label": labels}, do_compression=True)


def write_pictures(path: Path, images: Pixels, labels: Indices) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for number, (label, image) in enumerate(zip(labels, images, strict=True)):
            Image.fromarray(image).save(content := io.BytesIO(), "PNG", compress_level=1)
            archive.writestr(f"{label}/{number}.png", content.getvalue())


KINDS: dict[str, Callable[[Path, Pixels, Indices], None]] = {
    "csv": write_csv,
    "csv.gz": write_csv,
    "0-to-1.csv": lambda path, images, labels: write_csv(path, images, labels, scaled=True),
    "idx": write_idx,
    "npz": write_npz,
    "mat": write_mat,
    "png.zip": write_pictures,
}


def measure(kind: str, count: int) -> bool:
    """Prints a row of the table, and tells whether the target, if there is one, was met."""
    mnist = load_mnist()
    assert mnist.labels is not None
    rows = np.arange(count) % len(mnist)
    if kind == "png.zip":  # pictures come back folder by folder
        rows = rows[np.argsort(mnist.labels[rows], kind="stable")]
    images, labels = mnist.images[rows], mnist.labels[rows]
    with tempfile.TemporaryDirectory() as folder:
        KINDS[kind](path := Path(folder, f"digits.{kind}"), images, labels)
        size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
        start = time.perf_counter()
        output = subprocess.check_output([sys.executable, "-c", READER, path], text=True)
        seconds = time.perf_counter() - start
    cpu, peak, fingerprint = output.split()
    if fingerprint != Dataset(kind, images, labels).fingerprint:
        sys.exit(f"{kind} was misread.")
    peak_mb = int(peak) * 1024 / 1e6
    figures = f"{size / 1e6:.0f} | {seconds:.1f} | {float(cpu):.1f} | {peak_mb:.0f}"
    print(f"| {kind} | {count:,} | {figures} |", flush=True)
    return (kind, count) != ("csv", TARGET_COUNT) or (
        seconds <= TARGET_SECONDS and peak_mb <= TARGET_MB
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[TARGET_COUNT, 240_000])
    parser.add_argument("--kinds", choices=KINDS, nargs="+", default=list(KINDS))
    options = parser.parse_args()
    print("| Kind | Digits | File, MB | Seconds | CPU seconds | Peak MB |\n" + "|---" * 6 + "|")
    met = [measure(kind, count) for kind in options.kinds for count in options.counts]
    if not all(met):
        sys.exit(f"The CSV missed its target of {TARGET_SECONDS} s and {TARGET_MB} MB.")


if __name__ == "__main__":
    main()
