"""Does fine-tuning on three of each digit help with a writer's other digits, and at what cost?

python benchmarks/handwriting.py STROKES.jsonl [--model FILE] [--writers N]

A line of the file is {"label": 7, "writer": "…", "strokes": [[[x, y], …], …]}.
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from core.answers import answers
from core.data.dataset import Dataset
from core.data.mnist import load_mnist
from core.experiment import Experiment
from core.handwriting import Handwriting, fine_tuning
from core.ink.glyphs import glyphs_of_strokes
from core.runfile import load_run
from core.training import fit


def hands(path):
    """For each writer: the first three of each digit, and all the others."""
    drawings = defaultdict(list)
    for record in map(json.loads, path.read_text().splitlines()):
        drawings[record["writer"]].append(record)
    for records in drawings.values():
        read = [(glyphs_of_strokes(r["strokes"]), r["label"]) for r in records]
        images = np.rint([g[0].image * 255 for g, _ in read if len(g) == 1]).astype(np.uint8)
        labels = np.array([label for glyphs, label in read if len(glyphs) == 1])
        given = np.array([np.sum(labels[:i] == label) < 3 for i, label in enumerate(labels)])
        yield Handwriting(images[given], labels[given]), Dataset("", images[~given], labels[~given])


def accuracy(run, data):
    return np.mean(answers(run.model, data.images) == data.labels)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path)
    parser.add_argument("--model", help="a run file; by default the Playground's default run")
    parser.add_argument("--writers", type=int, default=10)
    arguments = parser.parse_args()
    mnist = load_mnist()
    test = Dataset("", mnist.images[-mnist.test_count :], mnist.labels[-mnist.test_count :])
    base = load_run(arguments.model) if arguments.model else fit(Experiment())

    rows = []
    for _, (given, others) in zip(range(arguments.writers), hands(arguments.strokes), strict=False):
        started = time.process_time()
        run = fit(*fine_tuning(base, "base", given, mnist))
        seconds = time.process_time() - started
        rows.append([accuracy(base, others), accuracy(run, others), accuracy(run, test), seconds])
    before, after, on_mnist, seconds = np.array(rows).T
    print(f"{len(rows)} writers' other digits: {before.mean():.1%} -> {after.mean():.1%}")
    print(f"Better for {np.sum(after > before)}, worse for {np.sum(after < before)}")
    print(f"MNIST's test set: {accuracy(base, test):.2%} -> {on_mnist.mean():.2%}")
    print(f"{seconds.mean():.1f} s of CPU time for each")


if __name__ == "__main__":
    main()
