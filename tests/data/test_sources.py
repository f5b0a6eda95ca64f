"""idx, NumPy, MATLAB and picture files, in folders and archives, and the limits on them."""

import gzip
import io
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.io import savemat

from core.assets import asset
from core.data.dataset import DIGITS
from core.data.mnist import load_mnist
from core.data.sources import limits, read_dataset, read_upload
from core.errors import InputError

X, Y = load_mnist().images[:60], load_mnist().labels[:60]
FLAT = X.reshape(60, 784)


def idx(array):
    header = struct.pack(f">3sB{array.ndim}I", b"\0\0\x08", array.ndim, *array.shape)
    return header + array.astype(np.uint8).tobytes()


def saved(save, *arguments, **options):
    save(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()


def npz(*arrays, **named):
    return saved(np.savez_compressed, *arrays, **named)


def mat(**arrays):
    return saved(savemat, arrays, do_compression=True)


def png(pixels):
    return saved(Image.fromarray(pixels).save, "PNG")


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def four_idx(pattern="{}-{}-idx{}-ubyte", test="t10k", images=X, labels=Y, pack=bytes):
    return {
        pattern.format(role, kind, array.ndim): pack(idx(array[rows]))
        for role, rows in (("train", slice(50)), (test, slice(50, None)))
        for kind, array in (("images", images), ("labels", labels))
    }


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def examples(images, labels):
    return sorted(zip(labels.tolist(), map(bytes, images), strict=True))


GZIPPED = four_idx("{}-{}-idx{}-ubyte.gz", pack=gzip.compress)
KERAS = npz(x_test=X[50:], x_train=X[:50], y_train=Y[:50], y_test=Y[50:])
FORMS = {
    "idx": lambda: four_idx(),
    "idx, gzipped": lambda: GZIPPED,
    "idx, unpacked by a browser": lambda: four_idx("{}-{}-idx{}-ubyte.gz"),
    "idx, three copies": lambda: (
        GZIPPED | four_idx("a/{}-{}.idx{}-ubyte") | four_idx("b/{}-{}-idx{}-ubyte")
    ),
    "idx, zipped on a Mac": lambda: {
        "m.ZIP": zipped(
            four_idx("m/raw/{}-{}.idx{}-ubyte")
            | {"__MACOSX/m/._train-images.idx3-ubyte": b"x", "m/README.txt": b"Digits"}
        )
    },
    "zip in a zip": lambda: {"a.zip": zipped({"b.zip": zipped(GZIPPED)})},
    "keras": lambda: {"mnist.npz": KERAS},
    "npz, channel and one-hot": lambda: {
        "m.npz": npz(
            trainX=X[:50, ..., None] / 255,
            trainY=np.eye(10)[Y[:50]],
            testX=X[50:, None],
            testY=Y[50:, None],
        )
    },
    "two npz": lambda: {
        "train.npz": npz(FLAT[:50], Y[:50]),
        "test.npz": npz(X[50:], Y[50:].astype(str)),
    },
    "mnist_all.mat": lambda: {
        "mnist_all.mat": mat(
            **{f"train{d}": FLAT[:50][Y[:50] == d] for d in range(10)},
            **{f"test{d}": FLAT[50:][Y[50:] == d] for d in range(10)},
        )
    },
    "mat, pictures along the last axis": lambda: {
        "m.mat": mat(
            XTrain=np.moveaxis(X[:50], 0, -1), YTrain=Y[:50], XTest=FLAT[50:].T, YTest=Y[50:]
        )
    },
    "pictures": lambda: {
        f"set/{'training' if i < 50 else 'testing'}/{Y[i]}/{i}.png": png(X[i]) for i in range(60)
    },
    "pictures, dark on light": lambda: {
        "p.zip": zipped(
            {f"{'train' if i < 50 else 'test'}/0{Y[i]}/{i}.PNG": png(~X[i]) for i in range(60)}
        )
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_training_and_test_sets_from_disk_and_upload(form, tmp_path):
    files = FORMS[form]()
    for data in read_upload(files), read_dataset(write(tmp_path / "data", files)):
        assert (data.test_count, data.class_names, data.images.shape) == (10, DIGITS, X.shape)
        assert examples(data.images[:50], data.labels[:50]) == examples(X[:50], Y[:50])
        assert examples(data.images[50:], data.labels[50:]) == examples(X[50:], Y[50:])


def test_one_idx_file_finds_its_labels_beside_it():
    data = read_dataset(asset("mnist/t10k-images-idx3-ubyte.gz"))
    assert (len(data), data.test_count) == (10_000, 0)
    assert data.labels[:5].tolist() == [7, 2, 1, 0, 4]


@pytest.mark.parametrize("count", [49, 60])
def test_mnist_original_has_a_picture_in_each_column_even_for_a_square_count(count):
    note = np.array([["label", "data"]], object)
    content = mat(data=FLAT[:count].T, label=Y[:count] * 1.0, mldata_descr_ordering=note)
    data = read_upload({"mnist-original.mat": content})
    assert np.array_equal(data.images, X[:count])
    assert np.array_equal(data.labels, Y[:count])


def test_the_whole_of_mnist_original_ends_with_its_test_set():
    labels = np.concatenate([np.repeat(range(10), 6000), np.repeat(range(10), 1000)])
    content = mat(data=np.zeros((16, 70_000), np.uint8), label=labels)
    assert read_upload({"mnist-original.mat": content}).test_count == 10_000


def test_fashion_is_known_by_its_folder_or_its_first_labels(tmp_path):
    folder = write(tmp_path / "FashionMNIST", four_idx())
    opening = np.resize([9, 0, 0, 3, 0, 2, 7, 2, 5, 5], 60)
    assert read_dataset(folder).class_names[9] == "Ankle boot"
    assert read_dataset(folder / "train-images-idx3-ubyte").class_names[1] == "Trouser"
    assert read_upload(four_idx(labels=opening)).class_names[0] == "T-shirt/top"


def test_emnist_is_turned_upright_and_named_by_the_mapping_of_one_split(tmp_path):
    files = {"emnist-letters-mapping.txt": b"1 65 97\n2 66 98\n26 90 122\n"}
    for split, labels in ("byclass", Y), ("letters", np.resize([26, 1, 2], 60)):
        pattern = f"emnist-{split}-{{}}-{{}}-idx{{}}-ubyte"
        files |= four_idx(pattern, "test", X.transpose(0, 2, 1), labels)
    data = read_upload({"gzip.zip": zipped(files)})
    assert (data.name, data.class_names, data.test_count) == ("EMNIST letters", tuple("ABZ"), 10)
    assert np.array_equal(data.images, X)
    assert data.labels[:3].tolist() == [2, 0, 1]
    other = read_dataset(write(tmp_path, files) / "emnist-byclass-train-images-idx3-ubyte")
    assert other.class_names == DIGITS
    assert np.array_equal(other.images, X[:50])


def test_folders_name_the_classes_and_small_squares_keep_their_size():
    small = X[:, 6:22, 6:22]
    names = ["train", "bus10", "bus9", ""]
    data = read_upload({f"set/{name}/a.png": png(small[i]) for i, name in enumerate(names)})
    assert data.class_names == ("bus9", "bus10", "train")
    assert np.array_equal(data.images, small[[2, 1, 0]])
    assert "without 1 picture" in data.name


def test_pictures_in_one_folder_have_no_labels_and_keep_their_natural_order():
    data = read_upload({f"scans/{i}.png": png(X[i]) for i in reversed(range(12))})
    assert data.labels is None
    assert np.array_equal(data.images, X[:12])


def test_the_writing_in_photos_is_centred():
    files = {}
    for size in (300, 200), (240, 320):
        photo = Image.new("RGB", size, "ivory")
        ImageDraw.Draw(photo).line((40, 30, 40, 150), "navy", 8)
        files[f"1/{size[0]}.jpg"] = saved(photo.save, "JPEG")
    data = read_upload(files)
    assert data.labels.tolist() == [1, 1]
    assert data.images[:, 8:20, 14].min() > 150
    assert not data.images[:, :, :10].any()


REFUSED = {
    "idx3-ubyte.gz is damaged": lambda: {name: content[:-20] for name, content in GZIPPED.items()},
    "promises 47,040 values": lambda: {"images.idx": idx(X)[:-1]},
    "60 pictures, but there are 59": lambda: {"images.idx": idx(X), "labels.idx": idx(Y[1:])},
    "pictures are missing": lambda: {"train-labels-idx1-ubyte": idx(Y)},
    "training set has none": lambda: {"m.npz": npz(x_train=X, x_test=X, y_test=Y)},
    "several data sets": lambda: four_idx() | four_idx("other/{}-{}-idx{}-ubyte", images=~X),
    "one size": lambda: {"m.npz": npz(x_train=X, x_test=X[:, :8, :8])},
    "grey, square": lambda: {"m.npz": npz(X[:, :20])},
    "picture 1: a pixel is nan": lambda: {"m.npz": npz(X * np.nan)},
    "whole number": lambda: {"m.npz": npz(x=X, y=Y / 7)},
    "Python objects": lambda: {"m.npz": npz(x=X, y=Y.astype(object))},
    "Pickles can run code": lambda: {"mnist.pkl.gz": b""},
    "v7.3": lambda: {"m.mat": b"MATLAB 7.3 MAT-file".ljust(600)},
    "y must hold numbers": lambda: {"m.mat": mat(x=X[:2], y=["cat", "dog"])},
    "m.mat is damaged": lambda: {"m.mat": mat(x=X)[:-50]},
    "m.zip is damaged": lambda: {"m.zip": zipped(GZIPPED)[:-50]},
    "3/b.png: ": lambda: {"3/a.png": png(X[0]), "3/b.png": b"text"},
    "no pictures": lambda: {},
    "256 classes": lambda: {"m.npz": npz(x=np.zeros((300, 4, 4)), y=np.arange(300))},
    "1,000,000 examples": lambda: {"x.idx": struct.pack(">4I", 0x803, 2_000_000, 8, 8)},
    "700,000,000 pixels": lambda: {"x.idx": struct.pack(">4I", 0x803, 900_000, 28, 28)},
    "256 pixels a side": lambda: {"x.idx": struct.pack(">4I", 0x803, 1, 9000, 9000)},
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_used_is_refused_with_its_cause(message):
    with pytest.raises(InputError, match=message):
        read_upload(REFUSED[message]())


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file or folder .*nothing"):
        read_dataset(tmp_path / "nothing")


ROW = b"1" + b",0" * 784 + b"\n"
BOMBS = {
    "t.csv.gz": lambda: gzip.compress(ROW * 20_000, 1),
    "t.zip": lambda: zipped({"t.csv": ROW * 20_000}),
    "t.npz": lambda: npz(np.zeros((40_000, 784), np.uint8)),
    "t.mat": lambda: mat(x=np.zeros((40_000, 784), np.uint8)),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_that_unpacks_past_the_limit_is_refused_in_little_memory(name, monkeypatch):
    content = BOMBS[name]()
    monkeypatch.setattr(limits, "MAX_BYTES", 25_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="25,000,000 bytes when unpacked"):
            read_upload({name: content})
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["m.mat", "m.npz"])
def test_a_file_with_any_byte_spoilt_is_read_or_refused_but_never_crashes(name):
    arrays = {"x": X[:2, 12:16, 12:16], "y": Y[:2]}
    content = saved(savemat, arrays) if name == "m.mat" else npz(**arrays)
    refused = 0
    for position in range(len(content)):
        try:
            read_upload({name: content[:position] + b"\xee" + content[position + 1 :]})
        except InputError:
            refused += 1
    assert refused > 40


def test_mnist_is_not_transposed_for_lying_near_emnist():
    data = read_upload(four_idx("emnist-project/mnist/{}-{}-idx{}-ubyte"))
    assert np.array_equal(data.images, X)
