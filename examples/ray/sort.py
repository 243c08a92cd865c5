"""Runs a Coppice model over a folder with Ray Data, on as many machines as Ray has.

Usage: python sort.py MODEL_FOLDER IMAGE_FOLDER OUTPUT_FOLDER [WORKERS]

MODEL_FOLDER is the unpacked download. Every machine must reach the images at the same path. It
writes predictions.csv, features.npy and paths.txt, which Coppice imports. Use the features only for
new images: the model knows its own examples by heart, and would hide the mistakes among them.
"""

import csv
import importlib
import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import ray

Row = dict[str, Any]


class Classify:
    """Each worker loads the model once."""

    def __init__(self, model: bytes, pixels: Callable[[io.BytesIO], object]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(model, options)
        self.pixels = pixels

    def __call__(self, file: Row) -> list[Row]:
        try:
            image = self.pixels(io.BytesIO(file["bytes"]))
        except OSError as error:
            print(f"Skipped {file['path']}: {error}", file=sys.stderr)
            return []
        chances, features = self.session.run(
            ["probabilities", "features"], {"image": image}
        )
        return [{"path": file["path"], "chances": chances, "features": features}]


def main(model: Path, images: Path, output: Path, workers: int) -> None:
    # The model's own script reads pictures as Coppice does, and Ray sends its code to the workers.
    sys.path.append(str(model))
    predict = importlib.import_module("predict")
    ray.cloudpickle.register_pickle_by_value(predict)

    files = ray.data.read_binary_files(str(images), include_paths=True)
    results = files.flat_map(
        Classify,
        fn_constructor_args=[(model / "model.onnx").read_bytes(), predict.pixels],
        compute=ray.data.ActorPoolStrategy(size=workers),
        # Half a core each leaves Ray room to read files, even on a small machine.
        num_cpus=0.5,
    ).materialize()

    output.mkdir(parents=True, exist_ok=True)
    labels = (model / "labels.txt").read_text(encoding="utf-8").split("\n")
    shape = (results.count(), len(results.take(1)[0]["features"]))
    features = np.lib.format.open_memmap(
        output / "features.npy", "w+", np.float32, shape
    )
    with (
        (output / "predictions.csv").open(
            "w", encoding="utf-8", newline=""
        ) as table_file,
        (output / "paths.txt").open("w", encoding="utf-8") as paths,
    ):
        table = csv.writer(table_file)
        # The source tells Coppice that nobody has looked at these labels.
        table.writerow(["path", "label", "source", "confidence"])
        for index, row in enumerate(results.iter_rows()):
            path = Path(row["path"]).relative_to(images.parent).as_posix()
            best = int(np.argmax(row["chances"]))
            texts = map(predict.as_text, [path, labels[best], "accepted"])
            table.writerow([*texts, f"{row['chances'][best]:.4f}"])
            print(path, file=paths)
            features[index] = row["features"]


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    model_folder, image_folder, output_folder = (
        Path(it).resolve() for it in sys.argv[1:4]
    )
    main(
        model_folder,
        image_folder,
        output_folder,
        int(sys.argv[4]) if sys.argv[4:] else 2,
    )
