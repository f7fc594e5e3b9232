"""Bytes become cells, cells become columns of a kind, and columns become a matrix."""
