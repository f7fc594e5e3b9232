"""Scouting and attack advice."""
