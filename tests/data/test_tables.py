"""Tables are written here from MNIST's own digits, which must come back unchanged."""

import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.data.dataset import DIGITS
from core.data.mnist import load_mnist
from core.data.sources import read_dataset, read_upload
from core.errors import InputError

IMAGES, LABELS = load_mnist().images[:30], load_mnist().labels[:30]
FLAT = IMAGES.reshape(30, 784)
FIRST, LAST = np.column_stack([LABELS, FLAT]), np.column_stack([FLAT, LABELS])
PIXELS = [f"pixel{i}" for i in range(784)]
KAGGLE = pd.DataFrame(FIRST, columns=["label", *PIXELS])
SCALED = pd.DataFrame(FLAT / 255, columns=PIXELS).assign(label=LABELS)
GRID = [f"{row}x{column}" for row in range(1, 29) for column in range(1, 29)]


def csv(table, **options):
    return pd.DataFrame(table).to_csv(**{"index": False, **options})


def bare(table, **options):
    return csv(table, header=False, **options)


def savetxt(table, **options):
    np.savetxt(text := io.StringIO(), table, **options)
    return text.getvalue()


def read(text):
    return read_upload({"digits.csv": text.encode()})


def with_cell(text, line, column, value):
    rows = [row.split(",") for row in text.splitlines()]
    rows[line - 1][column - 1 : column] = [] if value is None else [value]
    return "\n".join(map(",".join, rows))


LABELLED = {
    "kaggle": lambda: csv(KAGGLE),
    "1x1 header": lambda: csv(FIRST, header=["label", *GRID]),
    "numbered, label first": lambda: csv(FIRST),
    "numbered, label last": lambda: csv(LAST),
    "numbered from 1": lambda: csv(LAST, header=list(range(1, 786))),
    "numbered twice": lambda: csv(LAST, header=[*range(784), 0]),
    "numbered beside a named label": lambda: csv(LAST, header=[*range(784), "Target"]),
    "R": lambda: csv(LAST, header=[f"V{i + 1}" for i in range(785)], index=True, index_label=False),
    "label in another language": lambda: csv(FIRST, header=["Ziffer", *PIXELS]),
    "bare, label first": lambda: bare(FIRST),
    "bare, label last": lambda: bare(LAST),
    "pandas index": lambda: csv(KAGGLE, index=True),
    "pandas index, numbered": lambda: csv(LAST, index=True),
    "pandas index, bare": lambda: bare(FIRST, index=True),
    "id and notes": lambda: csv(KAGGLE.assign(ImageId=range(30), notes=["a, b", ""] * 15)),
    "columns in alphabetical order": lambda: csv(KAGGLE.sort_index(axis=1)),
    "capitals": lambda: csv(KAGGLE).upper(),
    "byte order mark": lambda: "\ufeff" + bare(FIRST),
    "old Mac": lambda: csv(KAGGLE, lineterminator="\r"),
    "tabs": lambda: csv(KAGGLE, sep="\t"),
    "0 to 1": lambda: csv(SCALED),
    "-1 to 1": lambda: bare(np.column_stack([LABELS, FLAT / 127.5 - 1])),
    "dark on light": lambda: bare(np.column_stack([255 - FLAT, LABELS])),
    "decimal commas": lambda: csv(SCALED, sep=";", decimal=","),
    "quoted decimal commas": lambda: csv(SCALED, decimal=","),
    "quoted": lambda: csv(KAGGLE, quoting=1),
    "titles": lambda: "My digits, 2nd try\n\n,,,\nSaved:,2024\n" + csv(KAGGLE),
    "title, bare": lambda: "My digits\n" + bare(LAST),
    "blank rows": lambda: bare(FIRST).replace("\n", "\n \n,,,\n"),
    "trailing separators": lambda: bare(LAST).replace("\n", ",\n"),
    "savetxt": lambda: savetxt(FIRST),
    "savetxt with a header": lambda: savetxt(FIRST, delimiter=",", header=",".join(KAGGLE)),
    "aligned": lambda: savetxt(LAST, fmt="%4d"),
}


@pytest.mark.parametrize("form", LABELLED)
def test_a_table_gives_the_same_digits_however_it_was_saved(form):
    data = read(LABELLED[form]())
    assert np.array_equal(data.images, IMAGES)
    assert np.array_equal(data.labels, LABELS)
    assert (data.images.dtype, data.class_names, data.test_count) == (np.uint8, DIGITS, 0)


UNLABELLED = {
    "kaggle": lambda: csv(FLAT, header=PIXELS),
    "bare": lambda: bare(FLAT),
    "numbered": lambda: csv(FLAT),
    "index": lambda: csv(FLAT, index=True),
    "bare index": lambda: bare(FLAT, index=True),
    "id": lambda: csv(KAGGLE.rename(columns={"label": "id"})),
    "empty label column": lambda: csv(KAGGLE.assign(label="")),
}


@pytest.mark.parametrize("form", UNLABELLED)
def test_a_table_without_labels_has_none(form):
    data = read(UNLABELLED[form]())
    assert np.array_equal(data.images, IMAGES)
    assert data.labels is None


def test_a_first_row_that_pandas_renamed_is_not_an_example():
    data = read(csv(pd.read_csv(io.StringIO(bare(FIRST)))))
    assert np.array_equal(data.images, IMAGES[1:])


@pytest.mark.parametrize("position", [0, 64])
def test_the_label_is_found_among_8x8_pixels_of_0_to_16_with_busy_corners(position):
    pixels = np.random.default_rng(0).choice([0, 0, 4, 16], (200, 64))
    labels = np.arange(200) % 10
    data = read(bare(np.insert(pixels, position, labels, axis=1)))
    assert np.array_equal(data.labels, labels)
    assert np.array_equal(data.images.reshape(200, 64), np.minimum(pixels * 16, 255))


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([10, 2, 26], ("2", "10", "26")),
        (["size10", "Size2", "na"], ("na", "Size2", "size10")),
        ([1, -1, 1], ("-1", "1")),
    ],
)
def test_other_labels_become_class_names_in_natural_order(labels, names):
    data = read(bare(pd.DataFrame(FLAT).assign(last=labels * 10)))
    assert data.class_names == names
    assert [names[label] for label in data.labels] == [str(label) for label in labels * 10]


def test_test_csv_comes_last_and_other_files_are_passed_over():
    data = read_upload(
        {
            "mnist_test.csv.gz": gzip.compress(bare(FIRST[20:]).encode()),
            "mnist_train.csv": csv(KAGGLE[:20]).encode(),
            "sample_submission.csv": b"ImageId,Label\n1,0\n",
        }
    )
    assert np.array_equal(data.images, IMAGES)
    assert data.test_count == 10


def test_a_test_csv_without_labels_is_left_out_and_the_name_says_so():
    data = read_upload({"train.csv": csv(KAGGLE).encode(), "test.csv": csv(FLAT).encode()})
    assert (len(data), data.test_count) == (30, 0)
    assert "without test.csv" in data.name


def test_labels_may_be_in_a_file_of_their_own():
    files = {"trainLabels.csv": csv(LABELS).encode(), "trainImages.csv": bare(FLAT).encode()}
    assert np.array_equal(read_upload(files).labels, LABELS)


def test_an_empty_train_csv_is_not_passed_over():
    with pytest.raises(InputError, match=r"train\.csv is empty"):
        read_upload({"train.csv": b"", "test.csv": csv(KAGGLE).encode()})


@pytest.mark.parametrize(
    ("line", "column", "value", "message"),
    [
        (7, 300, "x", "line 7, column 300: “x” is not a number"),
        (7, 300, "", "line 7, column 300: no value"),
        (7, 300, "nan", "line 7: a pixel is nan"),
        (7, 300, "256", "line 7: a pixel is 256, outside 0 to 255"),
        (7, 300, "-3", "line 7: a pixel is -3"),
        (7, 300, None, "line 7: .*(784 values|last pixel)"),
        (7, 300, "0,0", "line 7: there are 786 values"),
        (7, 785, "x", "line 7.*not a number"),
        (7, 1, "", "line 7: the label is missing"),
        (7, 1, "2.5", "line 7: the label 2.5"),
        (7, 1, "seven", "line 7: the label “seven”"),
    ],
)
@pytest.mark.parametrize("text", [csv(KAGGLE), bare(FIRST)], ids=["header", "bare"])
def test_a_broken_cell_gets_its_line_and_its_cause(text, line, column, value, message):
    with pytest.raises(InputError, match=message):
        read(with_cell(text, line, column, value))


REFUSED = {
    "first column or the last": lambda: bare(FIRST[LABELS == 0]),
    "line 1: there are 400 values": lambda: "0," * 400 + "\n" + bare(FIRST),
    "line 9: a pixel is 37, outside 0 to 1": lambda: with_cell(csv(SCALED), 9, 5, "37"),
    "783 pixel columns": lambda: csv(KAGGLE.iloc[:, :-1]),
    "one pixel column short": lambda: bare(FIRST[:, :-1]),
    "700 columns": lambda: bare(FIRST[:, :700]),
    "“a” or “b”": lambda: csv(KAGGLE.drop(columns="label").assign(a=1, b=2)),
    "no rows of pixel values": lambda: csv(KAGGLE[:0]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_table_that_could_be_misread_is_refused(message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message]())


def test_other_encodings_get_the_remedy():
    with pytest.raises(InputError, match="CSV UTF-8"):
        read_upload({"digits.csv": csv(KAGGLE).encode("utf-16")})


def test_a_table_made_by_someone_else_holds_the_first_digits_of_mnist():
    path = Path(__file__).parents[3] / "shared/data/tables/mnist_train_100.csv"
    if not path.exists():
        pytest.skip("the reference tables are not here")
    data = read_dataset(path)
    assert np.array_equal(data.images, load_mnist().images[:100])
    assert np.array_equal(data.labels, load_mnist().labels[:100])
