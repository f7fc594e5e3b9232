"""From a file or a DataFrame to the table, with notes on whatever looks wrong."""
