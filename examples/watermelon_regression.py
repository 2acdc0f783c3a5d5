"""Predict a watermelon's sugar content from its density, with three kernels."""

import warnings

import matplotlib.pyplot as plt
import numpy as np
from sklearn.exceptions import DataConversionWarning
from sklearn.model_selection import GridSearchCV
from watermelon_data import density, sugar

from pysvm import SVR
from pysvm.plotting import plot_regression

X, y = density.reshape(-1, 1), sugar.reshape(-1, 1)
warnings.simplefilter("ignore", DataConversionWarning)  # a column is accepted, with this warning

figure, axes = plt.subplots(1, 3, figsize=(13, 4), sharey=True, layout="constrained")
for kernel, ax in zip(["linear", "rbf", "poly"], axes, strict=True):
    search = GridSearchCV(SVR(kernel=kernel), {"C": np.logspace(-4, 4, 9)}, cv=5).fit(X, y)
    C, ratio = search.best_params_["C"], len(search.best_estimator_.support_) / len(X)
    print(f"{kernel}: best C {C:g}, support-vector ratio {ratio:.3f}")
    plot_regression(search, X, y, ax)
    ax.set(title=f"{kernel} kernel, C={C:g}", xlabel="density", ylabel="sugar content")

figure.savefig("watermelon_regression.png")
print("Wrote watermelon_regression.png")
