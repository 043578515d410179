"""Every item's photo as a small square, for the models that train a network of their own on them."""

from contextlib import ExitStack, closing

import numpy as np
from numpy.typing import NDArray

from outfitter_training.photos.encoder import require_extra
from outfitter_training.photos.files import AT_A_TIME, Problem, in_batches, is_url, items_by_image, read_file
from outfitter_training.photos.pictures import square
from outfitter_training.run import Run
from outfitter_training.shop import Shop


def read_pixels(shop: Shop, side: int, run: Run) -> NDArray[np.uint8] | None:
    """By item, row, column and colour; white for an item with no photo. None if no item has one."""
    items_of, pixels = items_by_image(shop.catalog), None
    with ExitStack() as stack:
        if any(map(is_url, items_of)):
            require_extra()
            from outfitter_training.photos.fetching import open_fetcher

            fetcher = stack.enter_context(open_fetcher())

        def read(image: str) -> NDArray[np.uint8] | Problem:
            photo = fetcher.fetch(image) if is_url(image) else read_file(shop.folder, image)
            if isinstance(photo, Problem):
                return photo
            return square(photo if isinstance(photo, bytes) else photo.content or b"", side)

        for batch in stack.enter_context(closing(in_batches(read, list(items_of), AT_A_TIME, run, "Reading photos"))):
            for image, found in batch.items():
                if not isinstance(found, Problem):
                    if pixels is None:
                        pixels = np.full((shop.catalog.height, side, side, 3), 255, np.uint8)
                    pixels[items_of[image]] = found
    return pixels
