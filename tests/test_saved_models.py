"""Models saved by every released format version still open, whole."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import pysvm
from pysvm._saving import FORMAT_VERSION

FILES = sorted(Path(__file__).with_name("saved_models").glob("*.pickle"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_saved_model_gives_its_saved_outputs(path):
    model, rows, expected = pickle.loads(path.read_bytes())
    for method, values in expected.items():
        result = getattr(model, method)(rows)
        if result.dtype.kind == "f":
            np.testing.assert_allclose(result, values, atol=1e-12)
        else:
            assert result.tolist() == values
    assert model.get_params().keys() == type(model)().get_params().keys()


def test_the_current_version_has_saved_models():
    assert sum(path.name.startswith(f"v{FORMAT_VERSION}-") for path in FILES) >= 9


@pytest.mark.parametrize("cls", [pysvm.SVC, pysvm.SVRCV])
def test_a_newer_version_is_refused_by_name(cls):
    state = cls().__getstate__() | {"_pysvm_format": FORMAT_VERSION + 1}
    with pytest.raises(ValueError, match=f"format version {FORMAT_VERSION + 1}"):
        cls().__setstate__(state)


@pytest.mark.parametrize("path", [p for p in FILES if "CV" not in p.stem], ids=lambda p: p.stem)
def test_a_model_is_saved_again_under_the_keys_that_it_came_with(path):
    class Raw:
        pass

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            return Raw if module.startswith("pysvm") else super().find_class(module, name)

    with path.open("rb") as file:
        saved = vars(Reader(file).load()[0])
    assert pickle.loads(path.read_bytes())[0].__getstate__().keys() == saved.keys()
