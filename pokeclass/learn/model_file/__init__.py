"""A classifier is kept as one JSON file. See docs/model-file.md."""
