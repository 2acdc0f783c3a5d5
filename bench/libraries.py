"""The libraries that are compared. Each module has the classes of ``sklearn.svm``."""

from importlib import import_module
from importlib.util import find_spec

OURS = "pysvm"
_MODULES = {OURS: "pysvm", "intelex": "sklearnex.svm", "scikit-learn": "sklearn.svm"}
LIBRARIES = [name for name, path in _MODULES.items() if find_spec(path.partition(".")[0])]
PEERS = LIBRARIES[1:]


def module(library):
    return import_module(_MODULES[library])
