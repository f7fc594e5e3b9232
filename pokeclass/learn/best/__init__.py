"""`--model best` tries several models on the same folds, and keeps the one that does best."""
