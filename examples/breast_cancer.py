"""Tune an SVC on raw breast cancer data, beside scikit-learn. Then see what scaling gains."""

import time

import numpy as np
import sklearn.svm
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pysvm

X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
gammas = np.linspace(0, 1e-4, 30)  # gamma=0 is a constant kernel: it predicts the larger class


def grid_search(svc):
    return GridSearchCV(svc, {"gamma": gammas}, cv=5, return_train_score=True)


searches = {
    "GridSearchCV, sklearn.svm.SVC": grid_search(sklearn.svm.SVC()),
    "GridSearchCV, pysvm.SVC": grid_search(pysvm.SVC()),
    "pysvm.SVCCV": pysvm.SVCCV(Cs=[1.0], gammas=gammas, cv=5),
}
print(f"{'':30} {'best gamma':>10} {'CV score':>9} {'accuracy':>9} {'seconds':>8}")
for name, search in searches.items():
    start = time.perf_counter()
    search.fit(X_train, y_train)
    seconds = time.perf_counter() - start
    gamma, accuracy = search.best_params_["gamma"], search.score(X_test, y_test)
    print(f"{name:30} {gamma:10.4e} {search.best_score_:9.5f} {accuracy:9.5f} {seconds:8.3f}")

predictions = searches["GridSearchCV, pysvm.SVC"].predict(X_test)
errors = np.count_nonzero(predictions != y_test)
print("\nFirst 20 predictions:", *predictions[:20])
print("First 20 true labels:", *y_test[:20])
print(f"Errors: {errors} of {len(y_test)} ({errors / len(y_test):.2%})")

scaled = make_pipeline(StandardScaler(), pysvm.SVC()).fit(X_train, y_train)
print(f"\nWith standardised features and no tuning, accuracy is {scaled.score(X_test, y_test):.5f}")
