"""Small WebP pictures of a shop's own photo files, so that the store can show them without the shop folder."""

from collections import Counter
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import Final

import numpy as np
from PIL import Image

from outfitter.store import Stored
from outfitter_training.photos.cache import digest, open_cache
from outfitter_training.photos.files import Problem, in_batches, is_url, items_by_image, read_file
from outfitter_training.photos.pictures import decoded
from outfitter_training.run import Run
from outfitter_training.shop import Shop

SIDE: Final = 320
MOST_BYTES_KEPT: Final = 24_000


def thumbnails(shop: Shop, run: Run, cache: Path | None = None) -> tuple[dict[str, Stored], Counter[str]]:
    """Arrays in which an item's picture is `bytes[starts[item] : starts[item + 1]]`, and the files that were skipped.

    The counts have the phrases that `encode_photos` gives the same files: join them with `|`, not `+`.
    """
    items_of = items_by_image(shop.catalog)
    files = [image for image in items_of if not is_url(image)]
    pictures, skipped = [b""] * shop.catalog.height, Counter[str]()
    with open_cache(cache if files else None) as kept:

        def make(image: str) -> tuple[bytes | Problem, dict[bytes, bytes]]:
            photo = read_file(shop.folder, image)
            if isinstance(photo, Problem):
                return photo, {}
            key = b"thumbnail" + digest(photo)
            # An empty value stands for a photo that is kept as it is.
            if (known := kept.get(key)) is not None:
                return known or photo, {}
            small = _shrunk(photo)
            return small, {} if isinstance(small, Problem) else {key: b"" if small is photo else small}

        with closing(in_batches(make, files, run.threads, run, "Making thumbnails")) as batches:
            for batch in batches:
                kept.put({key: value for _, new in batch.values() for key, value in new.items()})
                for image, (small, _) in batch.items():
                    for item in items_of[image]:
                        if isinstance(small, Problem):
                            skipped[small.value] += 1
                        else:
                            pictures[item] = small
    arrays: dict[str, Stored] = {
        "bytes": np.frombuffer(b"".join(pictures), np.uint8),
        "starts": np.cumsum([0, *map(len, pictures)], dtype=np.int64),
    }
    return arrays, skipped


def _shrunk(photo: bytes) -> bytes | Problem:
    picture = decoded(photo, SIDE)
    if isinstance(picture, Problem):
        return picture
    # A WebP whose first chunk is the picture itself has no metadata, such as where the photo was taken.
    bare = photo[8:16] in (b"WEBPVP8 ", b"WEBPVP8L")
    if bare and len(photo) <= MOST_BYTES_KEPT and Image.open(BytesIO(photo)).size == picture.size:
        return photo
    small = BytesIO()
    picture.save(small, "WEBP", quality=75, method=2)
    return small.getvalue()
