"""A dex is one subject to learn from and to ask about. This folder joins its parts."""
