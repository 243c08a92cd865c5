"""Loads the page's own export of every kind of image, and compares it with what the page showed.

Each image is named by its number, and has four quarters of known colours.
"""

from pathlib import Path

import keras
import numpy as np
from datasets import Image, load_dataset
from torchvision.datasets import ImageFolder

TOLERANCE = 40
Quarters = list[list[int]]


def compare(reader: str, loaded: list[tuple[str, object]], expected: list[Quarters]) -> None:
    assert len(loaded) == len(expected), reader
    for path, picture in loaded:
        pixels = np.asarray(picture, dtype=float)
        height, width = pixels.shape[:2]
        quarters = [pixels[y * height // 4, x * width // 4] for y in (1, 3) for x in (1, 3)]
        difference = np.abs(np.array(quarters) - expected[int(Path(path).stem)])
        assert difference.max() <= TOLERANCE, (reader, path, quarters)


def check_kinds(classes: Path, imagefolder: Path, expected: list[Quarters]) -> None:
    torch = ImageFolder(classes / "train")
    loaded = [(path, torch[index][0]) for index, (path, _) in enumerate(torch.samples)]
    compare("torchvision", loaded, expected)

    tensors = keras.utils.image_dataset_from_directory(
        classes / "train", batch_size=None, shuffle=False, verbose=False
    )
    loaded = [(path, it) for path, (it, _) in zip(tensors.file_paths, tensors, strict=True)]
    compare("Keras", loaded, expected)

    rows = load_dataset(str(imagefolder), cache_dir=f"{imagefolder}-cache")["train"]
    files = rows.cast_column("image", Image(decode=False))["image"]
    loaded = [
        (it["path"], row["image"].convert("RGB")) for it, row in zip(files, rows, strict=True)
    ]
    compare("datasets", loaded, expected)
    print(f"torchvision, Keras and datasets saw {len(expected)} kinds of image as the page did.")
