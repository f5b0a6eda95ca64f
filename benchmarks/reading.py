"""How well and how fast a model reads handwriting. Prints the tables of `docs/handwriting.md`.

python -m benchmarks.reading STROKES.jsonl PICTURES [--model FILE]

Each line of strokes has a `label` and a `writer`. Each picture's name starts with its label and an
underscore.
"""

import argparse
import io
import json
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import header, interleaved, row
from core.arrays import Array
from core.data.augment import augment
from core.data.dataset import as_inputs
from core.data.mnist import load_mnist
from core.evaluation import evaluate_on
from core.ink.glyphs import glyphs_of_strokes
from core.ink.reading import NOT_SURE, read_many, read_picture, read_strokes
from core.ink.why import nearest, shift_map
from core.model import Model
from core.runfile import load_run
from core.shipped import load_shipped
from core.shipped.scribbles import scribble

Drawing = list[Array]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--model", type=Path)
    given = parser.parse_args()
    model = (load_run(given.model) if given.model else load_shipped()).model
    pictures = sorted(given.pictures.glob("[0-9]*_*"))

    header("Input", "Right", "Share")
    score = evaluate_on(model, load_mnist())
    report("MNIST's test set", np.arange(score.examples) < score.correct)
    right = [read_picture(model, p.read_bytes()).text == p.name.split("_")[0] for p in pictures]
    report("Pictures", np.array(right))
    score_strokes(model, given.strokes)
    measure_times(model, max(pictures, key=lambda path: Image.open(path).width))


def report(name: str, right: Array) -> None:
    row(name, f"{right.sum():,} of {len(right):,}", f"{right.mean():.2%}")


def score_strokes(model: Model, path: Path) -> None:
    def read(drawings: list[Drawing]) -> Array:
        glyphs = [glyphs_of_strokes([stroke.tolist() for stroke in each]) for each in drawings]
        return np.array([reading.text for reading in read_many(model, glyphs)])

    rng = np.random.default_rng(0)
    records = [json.loads(line) for line in path.read_text().splitlines()]
    drawings = [[np.array(stroke, float) for stroke in each["strokes"]] for each in records]
    labels = np.array([str(each["label"]) for each in records])
    writers = np.array([each["writer"] for each in records])
    texts = read(drawings)
    report("Strokes", texts == labels)
    by_writer = [(texts == labels)[writers == writer] for writer in np.unique(writers)]
    report("Strokes, the hardest writer", min(by_writer, key=np.mean))

    chosen = rng.choice(len(records), (1000, 3))
    dotted = [with_dot(drawings[index], rng) for index in chosen[:, 0]]
    report("Strokes with a stray dot", read(dotted) == labels[chosen[:, 0]])
    numbers = [side_by_side([drawings[index] for index in three], rng) for three in chosen]
    written = ["".join(three) for three in labels[chosen]]
    report("Three digits side by side", read(numbers) == written)
    junk = read([scribble(np.random.default_rng([1, seed])) for seed in range(1000)])
    report("Generated scribbles, read as not sure", np.char.strip(junk, NOT_SURE) == "")
    print(f"\nOf the single digits, {np.sum(texts == NOT_SURE)} were not sure", end=" ")
    print(f"and {np.sum(np.char.str_len(texts) > 1)} were split.\n")


def with_dot(drawing: Drawing, rng: np.random.Generator) -> Drawing:
    """A tap up to twice the digit's size away from its middle."""
    points = np.vstack(drawing)
    away = np.ptp(points, axis=0).max() * rng.uniform(-2, 2, (1, 2))
    return [*drawing, points.mean(axis=0) + away]


def side_by_side(drawings: list[Drawing], rng: np.random.Generator) -> Drawing:
    """Heights within 15% of one, up to 10% off the line, with gaps of 10% to 50%."""
    strokes, left = [], 0.0
    for drawing in drawings:
        points = np.vstack(drawing)
        scale = rng.uniform(0.85, 1.15) / np.ptp(points[:, 1])
        corner = (left, rng.uniform(-0.1, 0.1))
        strokes += [(stroke - points.min(axis=0)) * scale + corner for stroke in drawing]
        left += np.ptp(points[:, 0]) * scale + rng.uniform(0.1, 0.5)
    return strokes


def as_photo(path: Path, size: tuple[int, int]) -> bytes:
    """The picture enlarged, with a camera's grain, as a JPEG."""
    pixels = np.asarray(Image.open(path).convert("RGB").resize(size)) // 2
    pixels += np.random.default_rng(0).integers(60, 72, (*size[::-1], 1), np.uint8)
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "JPEG", quality=90)
    return content.getvalue()


def measure_times(model: Model, picture: Path) -> None:
    examples, rng = load_mnist().images[:60_000], np.random.default_rng(0)
    batch = as_inputs(examples[:100])
    seven = [[[0, 0], [60, 0], [25, 100]], [[15, 52], [68, 52]]]
    photo, huge = as_photo(picture, (4000, 3000)), as_photo(picture, (8160, 6144))
    jobs = {
        "Read one drawn digit": lambda _: read_strokes(model, seven),
        "Read a 12-megapixel JPEG": lambda _: read_picture(model, photo),
        "Read a 50-megapixel JPEG": lambda _: read_picture(model, huge),
        "Map the answer over 81 shifts": lambda _: shift_map(model, batch[0]),
        "Find the nearest of 60,000 digits": lambda _: nearest(batch[0], examples),
        "Augment a batch of 100": lambda _: augment(batch, 0.6, rng),
    }
    header("Job", "CPU time, ms")
    for name, timing in interleaved(jobs, rounds=5, clock=time.process_time).items():
        row(name, timing)


if __name__ == "__main__":
    main()
