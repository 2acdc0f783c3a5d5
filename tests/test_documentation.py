"""The examples, the docstrings and every Python snippet of the manual run, and are right."""

import doctest
import importlib
import re
import sys

import pytest
from processes import ROOT, python, unsanitized

import pysvm

pytestmark = unsanitized
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def snippets(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_breast_cancer_example_finds_what_libsvm_finds():
    output = python(ROOT / "examples/breast_cancer.py")
    assert len(re.findall(r"9\.3103e-05 +0\.94066 +0\.95614", output)) == 3
    assert "Errors: 5 of 114" in output
    assert "accuracy is 0.98246" in output


@pytest.mark.parametrize(
    ("name", "expected"),
    [("classification", "rbf: accuracy 1.000"), ("regression", "poly: best C")],
)
def test_watermelon_examples(name, expected, tmp_path):
    assert expected in python(
        ROOT / f"examples/watermelon_{name}.py", cwd=tmp_path, MPLBACKEND="agg"
    )
    assert (tmp_path / f"watermelon_{name}.png").stat().st_size > 10_000


def run_snippets(code, folder):
    filters = ["UserWarning:__main__", "DeprecationWarning", "FutureWarning"]
    options = [f"-Werror::{name}" for name in filters]
    python(*options, "-c", "\n".join(code), cwd=folder, MPLBACKEND="agg")


@pytest.mark.parametrize("page", [p for p in PAGES if snippets(p)], ids=lambda page: page.name)
def test_snippets_run(page, tmp_path):
    run_snippets([code for code in snippets(page) if "onnxruntime" not in code], tmp_path)


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="onnxruntime has no build for Python 3.15")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if "onnxruntime" in "".join(snippets(p))], ids=lambda page: page.name
)
def test_snippets_run_with_onnxruntime(page, tmp_path):
    run_snippets(snippets(page), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(
    "module",
    [
        "_classification",
        "_regression",
        "_quantile",
        "_one_class",
        "_linear.estimators",
        "_patch",
        "model_selection",
        "io._sklearn",
    ],
)
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"pysvm.{module}"))
    assert attempted > 0
    assert failed == 0


def test_the_reference_names_everything_public():
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    names = [*pysvm.__all__, *pysvm.plotting.__all__]
    for cls in ("SVC", "NuSVR", "SVR", "QuantileSVR", "SVCCV", "SVRCV", "LinearSVC"):
        names += getattr(pysvm, cls)().get_params()
    assert [name for name in names if f"`{name}" not in reference] == []
