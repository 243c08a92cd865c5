"""Writes a CSV with the label that model.onnx gives each image.

Usage: python predict.py FILES_OR_FOLDERS > predictions.csv
"""

import csv
import io
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

HERE = Path(__file__).parent


def stretched(deep: Image.Image) -> Image.Image:
    """Grey of more than 8 bits, spread over its own range if it would hardly show otherwise."""
    values = np.nan_to_num(np.asarray(deep, np.float32))
    low, high = np.quantile(values, [0.0002, 0.9998], method="nearest")
    if low == high:
        low, high = values.min(), values.max()
    full = 1.0 if deep.mode == "F" else 65535.0
    if low == high or (low >= 0 and high <= full and high - low >= full / 4):
        low, high = 0.0, full
    elif deep.mode != "F" and low >= 0:
        # A dim image stays darker than one that fills 12 bits.
        high = low + (high - low) / np.clip(np.cbrt(high / 4095), 0.25, 1)
    return Image.fromarray(
        np.rint(255 * (values - low) / (high - low)).clip(0, 255).astype("u1")
    )


def pixels(file: Path | io.BytesIO) -> object:
    """The picture as Coppice shows it: upright, and on grey where it is transparent."""
    with Image.open(file) as stored:
        picture = ImageOps.exif_transpose(stored)
    picture = (stretched(picture) if picture.mode[0] in "IF" else picture).convert(
        "RGBA"
    )
    grey = Image.new("RGBA", picture.size, (192, 192, 192, 255))
    return np.asarray(Image.alpha_composite(grey, picture).convert("RGB"))


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from taking a name for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def main(arguments: list[str]) -> None:
    model = onnxruntime.InferenceSession(str(HERE / "model.onnx"))
    labels = (HERE / "labels.txt").read_text(encoding="utf-8").split("\n")
    table = csv.writer(
        io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="", write_through=True)
    )
    table.writerow(["path", "prediction", "confidence"])
    for given in map(Path, arguments):
        for path in (
            sorted(filter(Path.is_file, given.rglob("*")))
            if given.is_dir()
            else [given]
        ):
            try:
                (chances,) = model.run(["probabilities"], {"image": pixels(path)})
            except OSError as error:
                print(f"Skipped {path}: {error}", file=sys.stderr)
                continue
            label = labels[chances.argmax()]
            table.writerow(
                [as_text(path.as_posix()), as_text(label), f"{chances.max():.4f}"]
            )


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
