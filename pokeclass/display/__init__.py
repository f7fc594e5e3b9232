"""Every subject's views are built from these parts: safe text, tables, JSON, CSV and figures."""
