"""Whole outfits: which kinds of piece make one, the candidates for each, and a beam search among them."""
