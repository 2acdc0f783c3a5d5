"""GridSearchCV over each library's estimator, and pysvm's own searches."""

from functools import partial

import numpy as np
import pytest
from libraries import OURS, available, module, peers
from sklearn.model_selection import GridSearchCV
from workloads import adult, cancer, housing, raw_cancer, svmguide1

import pysvm

GAMMAS = {"C": [1.0], "gamma": np.linspace(0, 1e-4, 30)}
CLASSIC = {"C": 2.0 ** np.arange(-5, 16, 2), "gamma": 2.0 ** np.arange(-15, 4, 2)}
FIVE_BY_FIVE = {"C": 4.0 ** np.arange(-2, 3), "gamma": 2.0 ** np.arange(-6, -1)}

#: For each search: the estimator, the grid, the rows used, and the data, or its reader.
BUNDLED = {
    "30 gammas, raw cancer": ("SVC", GAMMAS, None, raw_cancer),
    "classic grid, cancer": ("SVC", CLASSIC, None, cancer),
}
FROM_FOLDER = {
    "classic grid, svmguide1": ("SVC", CLASSIC, None, svmguide1),
    "5 x 5, adult": ("SVC", FIVE_BY_FIVE, 10_000, adult),
    "5 x 5, housing": ("SVR", FIVE_BY_FIVE | {"epsilon": [0.1]}, 5000, housing),
}

# intelex cannot fit gamma=0, and GridSearchCV warns of that.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning:sklearn")


@pytest.mark.parametrize("library", available())
def test_grid_search_over_svc(timed, library):
    data = raw_cancer()
    search = GridSearchCV(
        module(library).SVC(), {"gamma": GAMMAS["gamma"]}, return_train_score=True
    )
    _, result = timed(
        partial(search.fit, data.X, data.y), "GridSearchCV", "30 gammas, raw cancer", library
    )
    result.score = search.score(data.X_test, data.y_test)
    assert result.score > 0.9


@pytest.mark.parametrize(
    ("library", "processes"), [(OURS, None), *((p, n) for p in peers() for n in (1, -1))]
)
@pytest.mark.parametrize("name", BUNDLED | FROM_FOLDER)
def test_search(timed, pytestconfig, name, library, processes):
    """Each peer counts with its better choice: its own threads, or a process for each core."""
    estimator, grid, rows, read = (BUNDLED | FROM_FOLDER)[name]
    if name in FROM_FOLDER:
        if not pytestconfig.option.data:
            pytest.skip("needs --data")
        if (library, processes) == ("scikit-learn", 1):
            pytest.skip("it would leave the other cores idle for minutes")
        read = partial(read, pytestconfig.option.data)
    data = read()
    if library == OURS:
        search = getattr(pysvm, f"{estimator}CV")(**{f"{key}s": grid[key] for key in grid})
    else:
        search = GridSearchCV(getattr(module(library), estimator)(), grid, n_jobs=processes)
    _, result = timed(
        partial(search.fit, data.X[:rows], data.y[:rows]), "SVCCV and SVRCV", name, library
    )
    result.score = search.best_score_
    assert result.score > 0.6
