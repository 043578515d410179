"""Joins the live state to a shop's files."""

from outfitter_training.live.folding import Folded, fold

__all__ = ["Folded", "fold"]
