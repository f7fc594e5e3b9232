"""A classifier: its settings, its training rows, fitting, tuning and its file."""
