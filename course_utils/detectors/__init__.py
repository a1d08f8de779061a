"""One file per idea. Start with `base.py`, which holds everything that they share."""
