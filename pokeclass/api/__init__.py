"""The public functions check their arguments, decide what the rows are, and call a subject."""
