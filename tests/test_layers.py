"""Imports and includes point one way. Each check is also shown a fault that it must find."""

import ast
import graphlib
import posixpath
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

#: A module may import its own layer and earlier ones. "__init__" is the package's front.
PYTHON_LAYERS = [
    "_typing", "_core", "_warnings", "_model", "_estimator", "_classification", "_regression",
    "_quantile", "_one_class", "_linear", "_catalog", "_patch", "_search", "model_selection", "io",
    "plotting", "__init__", "cli", "__main__",
]  # fmt: skip
CORE_LAYERS = [
    "base", "simd", "plan", "linalg", "data", "kernel", "solver", "linear", "svm", "io", "bindings",
]  # fmt: skip
#: All that the solver may see of the kernel and the plan.
SOLVER_SEAM = {
    "kernel/operator.hpp", "kernel/block.hpp", "kernel/row_cache.hpp", "kernel/error_bound.hpp",
    "plan/solver_plan.hpp", "plan/tuning.hpp", "plan/linear_tuning.hpp",
    "plan/locality_tuning.hpp",
}  # fmt: skip


def read_tree(folder, *suffixes):
    paths = (path for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)
    return {p.relative_to(ROOT / folder).as_posix(): p.read_text(encoding="utf-8") for p in paths}


PYTHON, CORE = read_tree("pysvm", ".py", ".pyi"), read_tree("csrc", ".cpp", ".hpp", ".h")


def layer_of(path):
    return re.split(r"[/.]", path)[0]


def imported_names(path, text):
    """Dotted names, from anywhere in the file, and from calls of `import_module` too."""
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                package = ["pysvm", *path.split("/")][:-level] if level else []
                yield from (".".join(filter(None, [*package, module, a.name])) for a in names)
            case ast.Call(
                ast.Name("import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(name), *_],
            ):
                yield name


def file_of(name, tree):
    """The file that holds a module of pysvm, or a name in one."""
    parts = name.split(".")[1:]
    for length in range(len(parts), 0, -1):
        for ending in (".py", ".pyi", "/__init__.py"):
            if (path := "/".join(parts[:length]) + ending) in tree:
                return path
    return "__init__.py"


def import_graph(tree):
    """The version is left out: it is a constant, which the build reads from the front."""
    return {
        path: {
            file_of(name, tree)
            for name in imported_names(path, text)
            if name.split(".")[0] == "pysvm" and name != "pysvm.__version__"
        }
        for path, text in tree.items()
    }


def included_names(text):
    return re.findall(r'^\s*#\s*include\s*["<]([^">]+)', text, re.MULTILINE)


def include_graph(tree):
    def files(path, name):
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        return {name, beside} & tree.keys()

    return {
        path: {file for name in included_names(text) for file in files(path, name)}
        for path, text in tree.items()
    }


def wrong_ways(graph, layers):
    return [f"{path} has no layer" for path in graph if layer_of(path) not in layers] or [
        f"{path} uses {used}"
        for path in graph
        for used in graph[path]
        if layers.index(layer_of(used)) > layers.index(layer_of(path))
    ]


def cycles(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return [" <- ".join(error.args[1])]
    return []


def reached_from(layer, graph):
    reached = {path for path in graph if layer_of(path) == layer}
    while more := set().union(*(graph[path] for path in reached)) - reached:
        reached |= more
    return reached


def imports_that_point_up(tree):
    return wrong_ways(import_graph(tree), PYTHON_LAYERS)


def import_cycles(tree):
    return cycles(import_graph(tree))


def scikit_learn_under_the_model(tree):
    return [
        f"{path} imports {name}"
        for path in reached_from("_model", import_graph(tree))
        for name in imported_names(path, tree[path])
        if name.split(".")[0] == "sklearn"
    ]


def private_state_above_the_estimators(tree):
    """Searches, formats and commands may touch only the private names of ``self``."""
    above = PYTHON_LAYERS[PYTHON_LAYERS.index("_search") :]
    return [
        f"{path} has {found}"
        for path, text in tree.items()
        if layer_of(path) in above
        for found in re.findall(r"__dict__|(?<!self)\._pysvm_\w+|[\"']_pysvm_\w+", text)
    ]


def includes_that_point_up(tree):
    return wrong_ways(include_graph(tree), CORE_LAYERS)


def include_cycles(tree):
    return cycles(include_graph(tree))


def python_outside_the_bindings(tree):
    return [
        f"{path} includes {name}"
        for path, text in tree.items()
        for name in included_names(text)
        if layer_of(path) != "bindings" and re.match(r"pybind11/|numpy/|(.*/)?Python\.h", name)
    ]


def what_the_solver_reaches(tree):
    reached = reached_from("solver", include_graph(tree)) - SOLVER_SEAM
    return [path for path in reached if layer_of(path) in ("data", "kernel", "plan")]


def what_the_solver_names(tree):
    """The layouts and the kernels come from their own lists, so new ones count too."""
    functions = "".join(text for path, text in tree.items() if path.startswith("kernel/functions/"))
    layouts = re.search(r"enum class Layout.*?\};", tree["plan/layout.hpp"], re.DOTALL)[0]
    words = {"layout", *re.findall(r"^  (\w+),", layouts, re.MULTILINE)}
    words.update(re.findall(r'name = "(\w+)"', functions))
    types = {"Kernel", "KernelFunction", "KernelParameters", "KernelTraits", "FeatureSpace"}
    types.update(re.findall(r"struct (\w+) :", functions))
    return [
        f"{path} names {name}"
        for path, text in tree.items()
        if layer_of(path) == "solver"
        for name in re.findall(r"\w+", re.sub(r"//.*", "", text))
        if name in types
        or name.endswith("Points")
        or words.intersection(map(str.lower, re.findall(r"[A-Za-z][a-z]*", name)))
    ]


#: For each check: its tree, and lines that it must object to at the end of a file.
CHECKS = {
    imports_that_point_up: (PYTHON, [
        ("_model/pairs.py", "from pysvm._estimator.sealing import seal"),
        ("_estimator/base.py", "def late():\n    from pysvm.io import to_sklearn"),
        ("_estimator/base.py", "from .. import SVC"),
        ("_search/grids.py", "import_module('pysvm.plotting')"),
        ("io/_files.py", "import pysvm.cli"),
        ("_stray.py", ""),
    ]),
    import_cycles: (PYTHON, [
        ("_model/pairs.py", "def late():\n    from pysvm._model import training"),
        ("io/_files.py", "from ._libsvm import with_columns"),
    ]),
    scikit_learn_under_the_model: (PYTHON, [
        ("_model/fitted.py", "def late():\n    import sklearn.utils"),
        ("_warnings.py", "from sklearn.exceptions import ConvergenceWarning"),
    ]),
    private_state_above_the_estimators: (PYTHON, [
        ("io/_onnx.py", "state = svm.__dict__"),
        ("_search/study.py", "kernel = prototype._pysvm_kernel"),
    ]),
    includes_that_point_up: (CORE, [
        ("kernel/operator.cpp", '#include "solver/problem.hpp"'),
        ("base/types.hpp", '#include "../plan/tuning.hpp"'),
        ("stray/stray.hpp", ""),
    ]),
    include_cycles: (CORE, [("kernel/operator.hpp", '#include "block.hpp"')]),
    python_outside_the_bindings: (CORE, [
        ("svm/train.cpp", "#include <pybind11/numpy.h>"),
        ("base/team.cpp", "#include <Python.h>"),
    ]),
    what_the_solver_reaches: (CORE, [
        ("solver/smo.cpp", '#include "data/points.hpp"'),
        ("kernel/row_cache.hpp", '#include "kernel/kernel.hpp"'),
        ("plan/solver_plan.hpp", '#include "plan/layout.hpp"'),
    ]),
    what_the_solver_names: (CORE, [
        ("solver/smo.cpp", line)
        for line in (
            "class Points;", "LayoutPlan plan;", "const KernelFunction* f;", "bool is_rbf;",
            "Tanh t;", "if (plan.inverted) {}", 'name == "precomputed";',
        )
    ]),
}  # fmt: skip


@pytest.mark.parametrize("check", CHECKS)
def test_the_tree_has_no(check):
    assert check(CHECKS[check][0]) == []


@pytest.mark.parametrize(
    ("check", "path", "line"), [(check, *fault) for check in CHECKS for fault in CHECKS[check][1]]
)
def test_a_fault_is_found(check, path, line):
    tree = CHECKS[check][0]
    assert check(tree | {path: f"{tree.get(path, '')}\n{line}\n"}) != []
