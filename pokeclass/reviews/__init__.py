"""A review finds the rows whose label does not fit, and the problems in a game's files.

`result`, `judging`, `table_review` and `view` know nothing of Pokémon. `dex_review` adds `stock`,
which tells a designer's rows from official ones, `balance` and `audit`.
"""
