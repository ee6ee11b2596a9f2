"""The nouns: transactions, thresholds and results."""
