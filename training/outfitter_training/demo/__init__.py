"""A generated shop with drawn pictures, for trying Outfitter without data of one's own."""

from outfitter_training.demo.shop import write_demo_shop

__all__ = ["write_demo_shop"]
