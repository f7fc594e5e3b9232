"""Classifiers are fitted, tuned, scored, explained and saved here, whatever a table is about."""
