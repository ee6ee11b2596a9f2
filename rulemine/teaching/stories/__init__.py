"""One story for each algorithm: what its events mean, in words and views."""
