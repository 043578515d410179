"""Pictures, and shops that show them."""

from io import BytesIO

from PIL import Image

from outfitter_training.run import Run
from outfitter_training.shop import read_shop
from tests.support.shops import write_shop

RUN = Run(threads=1)


def saved(picture, kind="PNG", **options):
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def photo(colour, kind="PNG", size=(20, 30), **options):
    return saved(Image.new("RGB", size, colour), kind, **options)


def shop_of(folder, images, files=None):
    """One item for each of `images`, with `files` written by name."""
    write_shop(folder, [{"item_id": f"i{number}", "image": image} for number, image in enumerate(images)])
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return read_shop(folder)
