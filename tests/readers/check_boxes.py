"""Loads the exports of boxes. In each picture the one box is blue, and its red is its class."""

from collections.abc import Sequence
from pathlib import Path

import datumaro
import numpy as np
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from ultralytics.data import YOLODataset
from ultralytics.utils import YAML

SPLITS = ("train", "val")


def check_box(path: str | Path, number: int, found: Sequence[float]) -> None:
    """Takes the number of a class from zero, and a box's left, top, width and height."""
    with Image.open(path) as picture:
        pixels = np.asarray(picture)
    rows, columns = np.nonzero(pixels[:, :, 2])
    drawn = [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]
    assert np.allclose(found, drawn, atol=0.01), (path, found, drawn)
    assert number == pixels[rows[0], columns[0], 0], path


def check_pycocotools(root: Path, names: list[str]) -> None:
    for split in SPLITS:
        coco = COCO(root / f"annotations/instances_{split}.json")
        assert [it["name"] for it in coco.cats.values()] == names
        assert len(coco.anns) == len(names)
        for it in coco.anns.values():
            file_name = coco.imgs[it["image_id"]]["file_name"]
            check_box(root / "images" / split / file_name, it["category_id"] - 1, it["bbox"])
        results = coco.loadRes([{**it, "score": 1} for it in coco.anns.values()])
        evaluation = COCOeval(coco, results, "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
        assert np.isclose(evaluation.stats[0], 1)


def check_ultralytics(root: Path, names: list[str]) -> None:
    data = YAML.load(root / "data.yaml")
    assert len(data["names"]) == len(names)
    for split in SPLITS:
        labels = YOLODataset(str(root / data[split]), data=data, augment=False).labels
        assert len(labels) == len(names)
        for it in labels:
            ((x, y, width, height),) = it["bboxes"] * np.tile(it["shape"][::-1], 2)
            found = [x - width / 2, y - height / 2, width, height]
            check_box(it["im_file"], int(it["cls"][0, 0]), found)


def check_datumaro(root: Path, format_name: str, names: list[str]) -> None:
    dataset = datumaro.Dataset.import_from(str(root), format_name)
    assert (sorted(dataset.subsets()), len(dataset)) == (list(SPLITS), len(SPLITS) * len(names))
    for item in dataset:
        (box,) = [it for it in item.annotations if isinstance(it, datumaro.Bbox)]
        x, y, width, height = box.get_bbox()
        # It takes VOC's first pixel, which is numbered from one, for the edge before it.
        first = 1 if format_name == "voc_detection" else 0
        found = [x - first, y - first, width + first, height + first]
        check_box(item.media.path, box.label, found)


def check_boxes(coco: Path, voc: Path, yolo: Path, names: list[str]) -> None:
    check_pycocotools(coco, names)
    check_datumaro(coco, "coco_instances", names)
    check_datumaro(voc, "voc_detection", names)
    check_ultralytics(yolo, names)
