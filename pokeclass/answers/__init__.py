"""What a classifier says: predictions, reasons, parameters and draws."""
