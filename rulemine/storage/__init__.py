"""Results on disk: saved to be loaded again, or exported for other tools."""

from rulemine.storage.saved import load, save

__all__ = ["load", "save"]
