"""A dex is learned from here: its first types, and whole typings by `dual`."""
