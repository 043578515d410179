import os
from io import BytesIO
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from outfitter_training.photos import small, thumbnails
from outfitter_training.photos.files import Problem
from outfitter_training.photos.pictures import FORMATS, square
from tests.photos.pictured import RUN, photo, saved, shop_of


def made(shop, cache=None):
    arrays, skipped = thumbnails(shop, RUN, cache)
    assert (arrays["bytes"].dtype, arrays["starts"].dtype) == (np.uint8, np.int64)
    return [arrays["bytes"][start:end].tobytes() for start, end in pairwise(arrays["starts"])], skipped


def exif(**tags):
    data = Image.Exif()
    data.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return data


def test_large_photos_shrink_and_small_webps_stay_as_they_are(tmp_path, host, monkeypatch):
    files = {
        "images/large.jpg": photo("red", "JPEG", (1000, 1500)),
        "small.webp": photo("blue", "WEBP"),
        "wide.webp": photo("blue", "WEBP", (640, 64)),
        "signed.webp": photo("blue", "WEBP", exif=exif(Artist="Private")),
    }
    shop = shop_of(tmp_path / "shop", ["images\\large.jpg", *list(files)[1:], None, f"{host.url}/a"], files)
    pictures, skipped = made(shop, tmp_path / "cache")
    opened = [Image.open(BytesIO(picture), formats=["WEBP"]) for picture in pictures[:4]]
    assert [picture.size for picture in opened] == [(213, 320), (20, 30), (320, 32), (20, 30)]
    assert pictures[1] == files["small.webp"]
    assert b"Private" in files["signed.webp"]
    assert b"Private" not in pictures[3]
    assert (pictures[4:], skipped, host.asked) == ([b"", b""], {}, [])

    monkeypatch.delattr(small, "decoded")
    assert made(shop, tmp_path / "cache")[0] == pictures


def test_only_pictures_inside_the_shop_folder_are_kept(tmp_path):
    outside = tmp_path / "shop-private.png"
    outside.write_bytes(photo("red"))
    files = {
        "cut.webp": photo("red", "WEBP")[:-20],
        "page.png": b"<svg/>",
        "huge.png": saved(Image.new("1", (9000,) * 2)),
    }
    leading_out = ["../shop-private.png", str(outside), "link.png", "up/shop-private.png"]
    missing = ["gone.png", ".", "pipe", "circle", "a\0b", "x" * 5000]
    shop = shop_of(tmp_path / "shop", [*leading_out, *missing, *files], files)
    for name, target in {"link.png": outside, "up": tmp_path, "circle": "circle"}.items():
        (shop.folder / name).symlink_to(target)
    os.mkfifo(shop.folder / "pipe")
    pictures, skipped = made(shop)
    assert not any(pictures)
    assert skipped == {Problem.OUTSIDE: 4, Problem.MISSING: 6, Problem.NO_PICTURE: 2, Problem.TOO_LARGE: 1}


@pytest.mark.parametrize(
    ("content", "colour"),
    [
        (saved(Image.new("RGBA", (8, 8), (0, 0, 0, 0))), [255, 255, 255]),
        (saved(Image.new("P", (8, 8)), "GIF", transparency=0), [255, 255, 255]),
        (saved(Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG"), [255, 0, 0]),
        (saved(Image.new("I;16", (8, 8), 0x8000)), [128, 128, 128]),
    ],
    ids=["transparent", "palette", "cmyk", "16-bit"],
)
def test_colours_are_as_a_viewer_shows_them(content, colour):
    np.testing.assert_allclose(square(content, 8)[4, 4], colour, atol=3)


def test_a_photo_is_turned_upright_and_padded():
    pixels = square(photo("black", "JPEG", (40, 20), exif=exif(Orientation=6)), 8)
    assert (pixels[..., 0] < 128).tolist() == [[False] * 2 + [True] * 4 + [False] * 2] * 8


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(FORMATS), st.integers(0, 200), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_is_a_picture_or_a_problem(kind, at, damage, cut):
    whole = photo("red", kind)
    found = square(whole[:at] + damage + (b"" if cut else whole[at + len(damage) :]), 8)
    assert isinstance(found, Problem) or found.shape == (8, 8, 3)
