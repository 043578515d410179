"""A shop's photos: read or fetched, turned into vectors, and shrunk for the store. See docs/photos.md."""

from outfitter_training.photos.encoder import DEFAULT_ENCODER
from outfitter_training.photos.encoding import EncodedShop, encode_photos
from outfitter_training.photos.small import thumbnails

__all__ = ["DEFAULT_ENCODER", "EncodedShop", "encode_photos", "thumbnails"]
