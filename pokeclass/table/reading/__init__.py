"""Each format of file is read into a `Sheet`, which is text cells under headers."""
