"""The notebooks as files: finding, copying, executing, cleaning and publishing them."""
