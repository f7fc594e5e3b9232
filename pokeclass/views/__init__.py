"""Results as Rich tables, JSON, CSV and plots. Views fit nothing and write nowhere."""
