"""The parts of the estimators' docstrings that they share."""

import inspect
import textwrap
from collections.abc import Callable

#: For each parameter, its type and its description. The default comes from the signature.
_PARAMETERS = {
    "C": ("float", "The cost of a unit of error. ``numpy.inf`` asks for a hard margin."),
    "Cs": (
        "int or array-like",
        "The values of C to try, or how many to spread over a range that suits the data.",
    ),
    "break_ties": (
        "bool",
        "With more than two classes, predict the class with the highest ``decision_function`` "
        "rather than the first of those with the most votes.",
    ),
    "cache_size": ("float", "Megabytes for kernel values, over all threads and pairs of classes."),
    "class_weight": (
        'dict, "balanced" or None',
        'Multiplies the weights of the rows of each class. "balanced" is '
        "``n_samples / (n_classes * count)``, within each problem if classes or labels are fitted "
        "against the rest. For a matrix of labels, a dict has the keys 0 and 1.",
    ),
    "coef0": ("float", "The constant of the poly and sigmoid kernels."),
    "cv": (
        "int, splitter, iterable or None",
        "As for ``GridSearchCV``. None means five folds, stratified for a classifier.",
    ),
    "decision_function_shape": (
        '{"ovr", "ovo"}',
        "Whether ``decision_function`` has a column for each class or for each pair of classes.",
    ),
    "degree": ("int", "The degree of the poly kernel."),
    "epsilon": ("float", "Errors up to this size cost nothing."),
    "epsilons": (
        "int or array-like",
        "The values of epsilon to try, or how many to spread over a range that suits the targets.",
    ),
    "gamma": (
        '{"scale", "auto"} or float',
        'The coefficient of the rbf, poly, sigmoid, laplacian and chi2 kernels. "auto" is '
        '``1 / n_features``. "scale" is that over ``X.var()``; for laplacian over '
        "``abs(X - X.mean()).mean()``, and for chi2 over ``X.mean()``.",
    ),
    "gammas": (
        "int or array-like",
        "The values of gamma to try, or how many to spread over a range that suits the data. "
        '"scale" is worked out on each training fold. The linear kernel ignores a list, with a '
        "warning. A precomputed or callable kernel refuses one.",
    ),
    "kernel": (
        "str or callable",
        '"linear", "poly", "rbf", "sigmoid", "laplacian", "chi2", "intersection", "cosine", '
        '"tanimoto" or "precomputed". "chi2" and "intersection" take no negative values. '
        "A callable takes two collections of rows and returns the matrix of their kernel values.",
    ),
    "max_iter": ("int", "The most SMO steps for each binary problem. -1 means no limit."),
    "max_time": (
        "float or None",
        "Seconds from the start of ``fit`` after which it winds up, with a usable model and a "
        "warning.",
    ),
    "multi_class": (
        '{"ovo", "ovr"}',
        "Fit each pair of classes, or each class against the rest.",
    ),
    "n_jobs": (
        "int or None",
        "The number of threads. None and -1 mean all that the process may use, and -2 one fewer. "
        "It never changes the result.",
    ),
    "nu": (
        "float",
        "In (0, 1]. At most this share of the rows are margin errors, and at least this share "
        "are support vectors.",
    ),
    "probability": (
        "bool",
        "Also fit ``predict_proba``, by Platt scaling on five stratified folds.",
    ),
    "quantile": (
        "float or list of floats",
        "In (0, 1). About this share of the targets lie below the fit.",
    ),
    "random_state": (
        "int, RandomState instance or None",
        "Shuffles the folds of ``probability=True``. Nothing else is random.",
    ),
    "refit": ("bool", "Fit ``best_estimator_`` on all the data, so that the search can predict."),
    "scoring": (
        "str, callable or None",
        "Any one scikit-learn scorer. None means accuracy or R², which are the quickest.",
    ),
    "shrinking": ("bool", "Set aside variables that seem settled. They are checked at the end."),
    "tol": ("float", "The fit ends when the KKT gap is below this, or else warns."),
    "verbose": ("bool or int", "Show a progress bar."),
    "warm_start": (
        "bool",
        "Start from the last solution. It saves time after a change of C, with rows appended, "
        "or after ``max_time`` ran out.",
    ),
}

_LINEAR_PARAMETERS = _PARAMETERS | {
    "C": ("float", "The cost of a unit of loss."),
    "class_weight": (
        'dict, "balanced" or None',
        "Multiplies the weights of the rows of each class. With more than two classes, one against "
        'the rest, it counts only where that class is singled out. "balanced" gives all the '
        "classes the same total weight.",
    ),
    "dual": (
        '"auto" or bool',
        "Checked as in scikit-learn, and otherwise ignored: the method is chosen to suit the data.",
    ),
    "fit_intercept": ("bool", "Whether the model has a constant."),
    "intercept_scaling": (
        "float",
        "The intercept is the coefficient of a column that has this value, and is penalised like "
        "the others. A larger value weakens that penalty.",
    ),
    "loss": (
        "str",
        '"hinge" or "squared_hinge" for the classifier, and "epsilon_insensitive" or '
        '"squared_epsilon_insensitive" for the regressor.',
    ),
    "max_iter": ("int", "The most sweeps and Newton steps for each problem."),
    "multi_class": (
        '{"ovr", "crammer_singer"}',
        "Each class against the rest, or one joint problem, which ignores ``penalty``, ``loss`` "
        "and ``dual``.",
    ),
    "penalty": (
        '{"l2", "l1"}',
        '"l1" leaves coefficients of exactly zero. It needs a squared loss.',
    ),
    "random_state": (
        "int, RandomState instance or None",
        "Shuffles the folds of ``probability=True``. Nothing else is random, and None is a fixed "
        "seed.",
    ),
    "tol": ("float", "The fit ends when the relative duality gap is below this, or else warns."),
}

_FEATURE_ATTRIBUTES = """\
n_features_in_ : int
    The number of features seen in ``fit``.
feature_names_in_ : ndarray of shape (n_features_in_,)
    Their names, if they were all strings."""

_LINEAR_ATTRIBUTES = """\
objective_ : ndarray of shape (n_problems,)
    The primal objective of each output, or of the one joint problem.
duality_gap_ : ndarray of shape (n_problems,)
    A bound on the share by which that exceeds its minimum. Compare it with ``tol``.
    Infinite if ``max_time`` left no time to measure it.
n_iter_ : int
    The most sweeps and Newton steps that any problem took."""

_MODEL_ATTRIBUTES = """\
support_ : ndarray of shape (n_SV,)
    The support vectors' positions among the rows given to ``fit``.
support_vectors_ : {ndarray, sparse matrix} of shape (n_SV, n_features)
    Empty for a precomputed or callable kernel.
n_support_ : ndarray of shape (n_classes,) or (1,)
    The number of support vectors in each class, if the model has pairs of classes.
dual_coef_ : {ndarray, sparse matrix} of shape (n_classes - 1 or n_problems, n_SV)
    The support vectors' coefficients. Those of pairs are laid out as in scikit-learn.
intercept_ : ndarray of shape (n_problems,)
    One for each binary problem: each pair of classes, or each target, label or quantile.
coef_ : {ndarray, sparse matrix} of shape (n_problems, n_features)
    The coefficients of the features. Linear kernel only.
kkt_gap_ : ndarray of shape (n_problems,)
    The largest violation of the optimality conditions, in float64. Compare it with ``tol``.
    Infinite if ``max_time`` left no time to measure it.
objective_ : ndarray of shape (n_problems,)
    The dual objective, as the minimum that LIBSVM reports. NaN if the gap was not measured.
n_iter_ : ndarray of shape (n_problems,) for a classifier or several outputs, otherwise int
    The number of SMO steps.
fit_status_ : int
    0 if the fit met ``tol``, and 1 if it warned.
shape_fit_ : tuple of int
    The shape of the training data."""

_CLASS_ATTRIBUTES = """\
classes_ : ndarray of shape (n_classes,)
    The sorted labels, or the numbers of the columns of a matrix of labels.
class_weight_ : ndarray of shape (n_classes,) or (n_problems, 2)
    The weight of each class, or of each problem's rest and own class.
probA_, probB_ : ndarray of shape (n_problems,) or (0,)
    The slope and offset of each problem's sigmoid."""

_SEARCH_ATTRIBUTES = """\
best_params_ : dict
    The point with the highest mean score; the first one in ``cv_results_`` among equals.
best_score_ : float
    Its mean score.
best_index_ : int
    Its position in ``cv_results_``.
best_estimator_ : estimator
    The model with those parameters, fitted on all the data. Only with ``refit=True``.
n_iter_ : int or ndarray
    The SMO steps of that fit.
refit_time_ : float
    Its seconds.
cv_results_ : dict of ndarrays
    The columns of ``GridSearchCV``, in its order of points. ``pandas.DataFrame`` reads it.
n_splits_ : int
    The number of folds."""


def _describe(parameter: inspect.Parameter, kind: str, text: str) -> str:
    body = textwrap.indent(textwrap.fill(text, 84), "    ")
    return f"{parameter.name} : {kind}, default={parameter.default!r}\n{body}"


def documented[Class: type](cls: Class, texts: dict[str, tuple[str, str]] = _PARAMETERS) -> Class:
    """Fill in the ``{placeholders}`` of a class's docstring."""
    if cls.__doc__:
        constructor: Callable[..., None] = cls.__dict__["__init__"]
        parameters = list(inspect.signature(constructor).parameters.values())[1:]
        text = inspect.cleandoc(cls.__doc__)
        for placeholder, content in {
            "{parameters}": "\n".join(_describe(each, *texts[each.name]) for each in parameters),
            "{model attributes}": f"{_MODEL_ATTRIBUTES}\n{_FEATURE_ATTRIBUTES}",
            "{class attributes}": _CLASS_ATTRIBUTES,
            "{search attributes}": f"{_SEARCH_ATTRIBUTES}\n{_FEATURE_ATTRIBUTES}",
            "{linear attributes}": f"{_LINEAR_ATTRIBUTES}\n{_FEATURE_ATTRIBUTES}",
        }.items():
            text = text.replace(placeholder, content)
        cls.__doc__ = text
    return cls


def documented_as_linear[Class: type](cls: Class) -> Class:
    return documented(cls, _LINEAR_PARAMETERS)


def documented_as_one_class[Class: type](cls: Class) -> Class:
    probability = "bool", "Also fit ``predict_proba``, from the training rows' decision values."
    return documented(cls, _PARAMETERS | {"probability": probability})
