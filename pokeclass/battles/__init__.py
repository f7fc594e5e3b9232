"""Damage, matchups, the scout, and a battle that remembers."""
