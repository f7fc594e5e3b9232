"""This folder holds damage, matchups, the scout, and a battle that remembers."""
