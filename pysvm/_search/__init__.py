"""The work of `SVCCV` and `SVRCV`: grids, their fits on each fold, and the scores of those."""
