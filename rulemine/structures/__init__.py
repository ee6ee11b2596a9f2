"""The data structures and compiled loops that the algorithms share."""
