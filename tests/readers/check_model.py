"""Runs an exported model in onnxruntime and onnxruntime-web, beside the page's own answers.

Usage: python tests/readers/check_model.py FOLDER, where FOLDER holds the unpacked model, a folder
that the page has sorted with it, and the result as sorted.csv.
"""

import base64
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from PIL import Image, ImageOps

ONNXRUNTIME_WEB = "onnxruntime-web@1.31.1"
LEAST_AGREEMENT = 0.99


def run(*command: str, folder: Path, given: str = "") -> list[str]:
    done = subprocess.run(
        command, cwd=folder, input=given, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return done.stdout.splitlines()


def by_script(folder: Path, paths: list[str]) -> list[str]:
    table = run(sys.executable, "predict.py", *paths, folder=folder)
    return [row["prediction"].removeprefix("'") for row in csv.DictReader(table)]


def by_web_runtime(folder: Path, paths: list[str]) -> list[str]:
    pictures = []
    for path in paths:
        with Image.open(folder / path) as stored:
            pixels = np.asarray(ImageOps.exif_transpose(stored).convert("RGB"))
        pictures.append([*pixels.shape[:2], base64.b64encode(pixels.tobytes()).decode()])
    script = str(Path(__file__).resolve().with_name("answer.mjs"))
    with tempfile.TemporaryDirectory() as packages:
        run("npm", "install", "--silent", "--prefix", packages, ONNXRUNTIME_WEB, folder=folder)
        found = run(
            "node", script, packages, "model.onnx", folder=folder, given=json.dumps(pictures)
        )
    labels = (folder / "labels.txt").read_text(encoding="utf-8").split("\n")
    return [labels[int(number)] for number in found]


def check_model(folder: Path) -> None:
    onnx.checker.check_model(folder / "model.onnx", full_check=True)
    with (folder / "sorted.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if not row["skipped"]]
    paths = [row["path"] for row in rows]
    expected = [row["prediction"].removeprefix("'") for row in rows]
    assert len(set(expected)) > 1
    for runtime, answer in [("onnxruntime", by_script), ("onnxruntime-web", by_web_runtime)]:
        same = sum(a == b for a, b in zip(answer(folder, paths), expected, strict=True))
        print(f"{runtime} gave the page's answer for {same} of {len(rows)} images.")
        assert same >= LEAST_AGREEMENT * len(rows)


if __name__ == "__main__":
    check_model(Path(sys.argv[1]))
