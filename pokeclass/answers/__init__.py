"""What a model says of some rows: the records, their JSON and CSV, and their tables."""
