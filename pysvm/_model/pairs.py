"""Pairs of classes, and where each keeps its coefficients: the core's layout, and LIBSVM's."""

from typing import NamedTuple

import numpy as np

from pysvm import _core
from pysvm._typing import Array


class Pairs(NamedTuple):
    """For each pair, its two classes and the row of coefficients that each has in it."""

    first: Array
    second: Array
    first_row: Array
    second_row: Array

    def by_classes(self) -> Array:
        """For any two classes, the number of their pair."""
        numbers = np.zeros((self.second[-1] + 1,) * 2, dtype=int)
        numbers[self.first, self.second] = np.arange(len(self.first))
        return numbers + numbers.T

    def by_row_and_class(self) -> Array:
        """For each row of coefficients, the pair that each class has there."""
        numbers = np.empty((self.first_row[-1] + 1, self.second[-1] + 1), dtype=int)
        numbers[self.first_row, self.first] = np.arange(len(self.first))
        numbers[self.second_row, self.second] = np.arange(len(self.first))
        return numbers


def pairs_of(classes: int) -> Pairs:
    """One class has the one pair (0, 0)."""
    return Pairs(*_core.pair_layout(classes).T)
