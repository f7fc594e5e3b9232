"""Each way to make more columns from the features' own is one subclass of `Terms`."""
