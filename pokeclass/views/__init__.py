"""Results as Rich tables, JSON, CSV and plots. Views compute nothing and write nowhere."""
