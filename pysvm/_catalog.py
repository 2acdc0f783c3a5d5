"""The estimators that scikit-learn and LIBSVM have too, by their formulations."""

from pysvm._classification import SVC, NuSVC
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.fitting import adopt
from pysvm._model.density import MARKS_KEY
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import KERNELS_WITH_GAMMA
from pysvm._one_class import OneClassSVM
from pysvm._regression import SVR, NuSVR

ESTIMATORS: dict[str, type[BaseSVM]] = {
    cls._pysvm_formulation: cls for cls in (SVC, NuSVC, SVR, NuSVR, OneClassSVM)
}


def estimator_from(model: FittedModel) -> BaseSVM:
    """A fitted estimator, which takes over the model's arrays."""
    name, gamma, coef0, degree = model.kernel
    estimator = ESTIMATORS[model.formulation](kernel=name, coef0=coef0, degree=degree)
    if name in KERNELS_WITH_GAMMA:
        estimator.gamma = gamma
    if model.is_classifier:
        estimator.probability = len(model.slopes) > 0
    elif model.formulation == "one_class":
        estimator.probability = MARKS_KEY in model.file_notes
    return adopt(estimator, model)
