"""Compare the support vectors of the linear and the RBF kernel on 17 watermelons."""

import matplotlib.pyplot as plt
import numpy as np
from watermelon_data import density, quality, sugar

from pysvm import SVC
from pysvm.plotting import plot_decision_regions

X = np.column_stack([density, sugar])
figure, axes = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
melons = {}
for kernel, ax in zip(["linear", "rbf"], axes, strict=True):
    model = SVC(C=1000, kernel=kernel).fit(X, quality)
    melons[kernel] = set((model.support_ + 1).tolist())  # the book numbers them from 1
    print(f"{kernel}: accuracy {model.score(X, quality):.3f}, support {sorted(melons[kernel])}")
    plot_decision_regions(model, X, quality, ax)
    ax.set(title=f"{kernel} kernel", xlabel="density", ylabel="sugar content")

print("in both:", sorted(melons["linear"] & melons["rbf"]))
figure.savefig("watermelon_classification.png")
print("Wrote watermelon_classification.png")
