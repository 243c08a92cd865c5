"""Loads every export with the tool that it is meant for.

`cargo xtask test` runs it on a folder that the `readers` example and a browser test have filled.
Each drawn image's red value is its label's number, so pixels show what the label must be.
"""

import csv
import json
import sys
import tempfile
import zipfile
from pathlib import Path
from posixpath import normpath
from typing import Any
from urllib.parse import parse_qs, urlparse

import datumaro
import keras
import numpy as np
from datasets import ClassLabel, load_dataset
from label_studio_sdk.label_interface import LabelInterface
from PIL import Image
from pycocotools import mask as run_lengths
from pycocotools.coco import COCO
from torchvision.datasets import ImageFolder

from check_boxes import check_boxes
from check_kinds import check_kinds
from check_model import check_model

Json = dict[str, Any]


def label_of(image: Json) -> str:
    return str(image["label"] or image["prediction"]["label"])


def printable(name: str) -> str:
    return name.replace("\uffff", "\ufffd")


def red(picture: object) -> int:
    return int(np.asarray(picture)[0, 0, 0])


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def unpack(archive: Path, scratch: Path) -> Path:
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(scratch / archive.stem)
    return scratch / archive.stem


def check_csv(folder: Path, images: list[Json]) -> None:
    for row, image in zip(read_csv(folder / "labels.csv"), images, strict=True):
        assert (row["path"], row["hash"]) == (image["path"], image["hash"])
        assert row["label"].removeprefix("'") == (image["label"] or "")
        assert not row["label"].startswith("=")


def check_torchvision(root: Path, names: list[str], count: int) -> None:
    train, val = ImageFolder(root / "train"), ImageFolder(root / "val")
    assert train.classes == val.classes
    assert len(train) + len(val) == count == len(read_csv(root / "manifest.csv"))
    pairs = {(red(picture), number) for split in (train, val) for picture, number in split}
    assert len(pairs) == len(train.classes) == len(names)


def check_keras(root: Path, names: list[str], count: int) -> None:
    load = keras.utils.image_dataset_from_directory
    splits = [load(root / it, batch_size=None, verbose=False) for it in ("train", "val")]
    pairs = [(round(float(it[0, 0, 0])), int(number)) for split in splits for it, number in split]
    assert (len(pairs), len(set(pairs))) == (count, len(names))


def check_datasets(root: Path, names: list[str], count: int) -> None:
    splits = load_dataset(str(root), cache_dir=f"{root}-cache")
    assert set(splits) == {"train", "validation"}
    assert splits["train"].features["label"] == ClassLabel(names=[printable(it) for it in names])
    rows = [row for split in splits.values() for row in split]
    assert len(rows) == count
    assert all(row["label"] == red(row["image"]) for row in rows)
    without_card = load_dataset("imagefolder", data_dir=str(root), cache_dir=f"{root}-cache")
    assert sum(without_card.num_rows.values()) == count


def check_label_studio(folder: Path, images: list[Json]) -> None:
    interface = LabelInterface((folder / "config.xml").read_text(encoding="utf-8"))
    interface.validate()
    tasks = json.loads((folder / "tasks.json").read_bytes())
    for task, image in zip(tasks, images, strict=True):
        # The SDK raises a TypeError on any task that has annotations, so they are checked apart.
        assert interface.validate_task({"data": task["data"]})
        if image["path"].endswith(".tif"):
            assert task["data"]["image"].startswith("data:image/png;base64,")
        else:
            assert parse_qs(urlparse(task["data"]["image"]).query)["d"] == [image["path"]]
        if image["label"]:
            (opinion,) = task["annotations"]
            assert interface.validate_annotation(opinion)
        else:
            (opinion,) = task["predictions"]
            assert interface.validate_prediction(opinion)
        assert opinion["result"][0]["value"]["choices"] == [printable(label_of(image))]


def check_numpy(folder: Path, names: list[str], images: list[Json]) -> None:
    features = np.load(folder / "features.npy")
    assert (features.dtype, features.shape) == (np.float32, (len(images), 3))
    labels = {image[key]: label_of(image) for image in images for key in ("path", "hash")}
    paths = (folder / "paths.txt").read_text(encoding="utf-8").splitlines()
    assert [labels[path] for path in paths] == [names[int(row[0])] for row in features]


def check_masks(pngs: Path, cocos: Path, names: list[str], images: list[Json]) -> None:
    coco = COCO(cocos / "annotations/instances_default.json")
    assert [coco.cats[number + 1]["name"] for number in range(len(names))] == names
    lines = (pngs / "labelmap.txt").read_text(encoding="utf-8").splitlines()[1:-1]
    assert len({line.split(":")[0] for line in lines}) == len(names)
    colours = [int(value) for line in lines for value in line.split(":")[1].split(",")]
    labels = {image["hash"]: names.index(label_of(image)) for image in images}
    rows = read_csv(pngs / "manifest.csv")
    assert len({row["mask"].lower() for row in rows}) == len(images)
    for row, entry in zip(rows, coco.imgs.values(), strict=True):
        assert (row["path"], row["hash"]) == (normpath(entry["file_name"]), entry["hash"])
        with Image.open(pngs / row["mask"]) as png:
            assert (png.mode, png.size) == ("P", (entry["width"], entry["height"]))
            assert (png.getpalette() or [])[: len(colours)] == colours
            pixels = np.asarray(png)
        assert [pixels[0, 0], pixels[0, -1], pixels[-1, 0]] == [labels[row["hash"]], 0, 255]
        annotations = coco.imgToAnns[entry["id"]]
        assert {each["category_id"] - 1 for each in annotations} == set(np.unique(pixels)) - {255}
        for annotation in annotations:
            encoded = coco.annToRLE(annotation)
            assert (run_lengths.decode(encoded) == (pixels == annotation["category_id"] - 1)).all()
            assert run_lengths.area(encoded) == annotation["area"]
            assert list(run_lengths.toBbox(encoded)) == annotation["bbox"]


def check_datumaro(pngs: Path, cocos: Path, names: list[str], images: list[Json]) -> None:
    expected = sorted(sorted({names.index(label_of(image)), 0, 1}) for image in images)
    for root, format_name in [(pngs, "voc_segmentation"), (cocos, "coco_instances")]:
        found = []
        for item in datumaro.Dataset.import_from(str(root), format_name):
            masks = [it for it in item.annotations if isinstance(it, datumaro.Mask)]
            assert all(mask.image.any() for mask in masks)
            found.append(sorted(int(it.label) for it in masks if it.label < len(names)))
        assert sorted(found) == expected, format_name


def main(folder: Path) -> None:
    project = json.loads((folder / "labels.json").read_bytes())
    names = [label["name"] for label in project["labels"]]
    images = project["images"]
    check_csv(folder, images)
    check_label_studio(folder, images)
    check_numpy(folder, names, images)
    check_model(folder / "model")
    with tempfile.TemporaryDirectory() as scratch:
        unpacked = {it.stem: unpack(it, Path(scratch)) for it in folder.glob("*.zip")}
        check_torchvision(unpacked["classes"], names, len(images))
        check_keras(unpacked["classes"], names, len(images))
        check_datasets(unpacked["imagefolder"], names, len(images))
        check_datasets(unpacked["dated"], [f"2024-05-0{it}" for it in range(1, 10)], len(images))
        check_masks(unpacked["masks"], unpacked["coco"], names, images)
        check_datumaro(unpacked["masks"], unpacked["coco"], names, images)
        check_boxes(unpacked["boxes-coco"], unpacked["boxes-voc"], unpacked["boxes-yolo"], names)
        expected = json.loads((folder / "kinds.json").read_bytes())
        check_kinds(unpacked["kinds-classes"], unpacked["kinds-imagefolder"], expected)
    print(f"Every reader loaded {len(images)} images in {len(names)} classes.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
