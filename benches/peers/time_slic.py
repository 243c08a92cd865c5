"""Prints the milliseconds that scikit-image's SLIC takes for an image, on average.

Usage: time_slic.py REGIONS IMAGE...
"""

import sys
import time

import numpy as np
from PIL import Image
from skimage.segmentation import slic


def main(regions: str, *paths: str) -> None:
    # Single precision is its faster case, and the conversion is not timed.
    images = [np.asarray(Image.open(p).convert("RGB"), np.float32) / 255 for p in paths]
    slic(images[0], n_segments=int(regions))
    start = time.perf_counter()
    for image in images:
        slic(image, n_segments=int(regions), compactness=20)
    print((time.perf_counter() - start) * 1000 / len(images))


if __name__ == "__main__":
    main(*sys.argv[1:])
