"""Digits written down for the tests, apart from the templates that the model learns from."""

import io

import numpy as np
from PIL import Image, ImageDraw


def _arc(x, y, wide, tall, start, stop):
    angles = np.radians(np.linspace(start, stop, 24))
    return np.column_stack([x + wide * np.cos(angles), y - tall * np.sin(angles)]).tolist()


DIGITS = {
    "0": [_arc(30, 50, 30, 50, 90, 455)],
    "1": [[[0, 40], [35, 0], [35, 100]]],
    "2": [[*_arc(30, 25, 28, 25, 170, -30), [0, 100], [65, 100]]],
    "3": [_arc(25, 24, 28, 24, 150, -90) + _arc(25, 74, 32, 26, 90, -150)],
    "4": [[[15, 0], [0, 60], [48, 60]], [[56, 15], [56, 100]]],
    "5": [[[8, 0], *_arc(25, 70, 32, 30, 130, -140)], [[20, 0], [65, 0]]],
    "6": [_arc(50, 70, 50, 70, 90, 180) + _arc(28, 72, 28, 28, 180, 530)],
    "7": [[[0, 0], [60, 0], [25, 100]], [[15, 52], [68, 52]]],
    "8": [_arc(30, 23, 24, 23, 0, 360), _arc(30, 73, 30, 27, 0, 360)],
    "9": [_arc(30, 26, 28, 26, 0, 360) + _arc(25, 60, 33, 40, 0, -130)],
}


def placed(strokes, scale=1, x=0, y=0):
    return [(np.array(stroke) * scale + (x, y)).tolist() for stroke in strokes]


def number(text, pitch=90):
    return [s for place, digit in enumerate(text) for s in placed(DIGITS[digit], x=pitch * place)]


def painted(strokes, size=(300, 300), pen=6, ink="black", paper="white", mode="RGB"):
    picture = Image.new(mode, size, paper)
    for stroke in strokes:
        ImageDraw.Draw(picture).line([tuple(point) for point in stroke], ink, pen, joint="curve")
    return picture


def saved(picture, kind="PNG", **options):
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()
