"""What ``pysvm train`` and ``pysvm predict`` do, as a user of a peer would write it.

Its arguments are the peer's module, then those of the command. The model file is a pickle.
"""

import pickle
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
from sklearn.datasets import load_svmlight_file

library, step, _quiet, data, model, *output = sys.argv[1:]
X, y = load_svmlight_file(data)
X = X.toarray()  # the sweep's files are dense, and both peers are quicker on an array
if step == "train":
    Path(model).write_bytes(pickle.dumps(import_module(library).SVC(gamma="auto").fit(X, y)))
else:
    np.savetxt(*output, pickle.loads(Path(model).read_bytes()).predict(X), fmt="%g")
