"""What the kernel estimators share."""

from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator
from sklearn.utils.metadata_routing import AutoRequestMixin

from pysvm._estimator.attributes import fitted_state, public_sign
from pysvm._estimator.fitting import fit_estimator
from pysvm._estimator.outputs import feature_coefficients
from pysvm._estimator.saving import restored_model, saved_model
from pysvm._estimator.sealing import seal
from pysvm._estimator.twins import twin_of
from pysvm._model.kernels import NON_NEGATIVE_KERNELS
from pysvm._typing import Array, Floats, Input, KernelArgument, Matrix, State


class BaseSVM(AutoRequestMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass names its formulation, and has the parameters and the outputs of that."""

    _pysvm_formulation: ClassVar[str]
    kernel: KernelArgument
    gamma: float | str
    dual_coef_: Matrix
    intercept_: Floats

    def fit(self, X: Input, y: Input, sample_weight: Input = None) -> Self:
        """Fit the model. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows. With ``kernel="precomputed"``, their (n_samples, n_samples) kernel
            matrix. With a callable kernel, anything that it accepts.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Class labels or regression targets. `SVR` and `NuSVR` take a column for each target.
            `SVC` takes a column of 0 and 1 for each label, dense or sparse.
        sample_weight : array-like of shape (n_samples,), default=None
            A weight of k acts as k copies of the row. Zero or less acts as its absence.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        fit_estimator(self, X, y, sample_weight)
        return self

    def to_sklearn(self) -> Any:
        """Return the equivalent scikit-learn estimator. See `pysvm.to_sklearn`."""
        return twin_of(self)

    # What these properties compute is sealed, since an edit of it would be lost.

    @property
    def n_support_(self) -> Array:
        """The number of support vectors in each class."""
        return seal(fitted_state(self)["_n_support"].copy())

    @property
    def coef_(self) -> Matrix:
        """The coefficients of the features, for each pair of classes. Linear kernel only."""
        if self.kernel != "linear" or fitted_state(self)["_pysvm_kernel"][0] != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        return seal(feature_coefficients(self))

    # Tools written for scikit-learn use these three names.

    @property
    def _gamma(self) -> float:
        return self.__dict__["_gamma"] if "_gamma" in self.__dict__ else self._pysvm_kernel[1]

    @_gamma.setter
    def _gamma(self, value: float) -> None:
        if type(self).__module__.startswith("pysvm."):  # a subclass may have its own use for it
            raise AttributeError("The kernel of a fitted model cannot be changed. Fit it again.")
        self.__dict__["_gamma"] = value

    @property
    def _intercept_(self) -> Floats:
        return seal(public_sign(len(self.n_support_)) * self.intercept_)

    @property
    def _dual_coef_(self) -> Matrix:
        return seal(public_sign(len(self.n_support_)) * self.dual_coef_)

    @_dual_coef_.setter
    def _dual_coef_(self, value: Matrix) -> None:
        self.dual_coef_ = seal(public_sign(len(self.n_support_)) * value)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        tags.input_tags.positive_only = self.kernel in NON_NEGATIVE_KERNELS
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "_pysvm_packed" in self.__dict__

    def __getstate__(self) -> State:
        return saved_model(super().__getstate__())

    def __setstate__(self, state: State) -> None:
        super().__setstate__(restored_model(self, state))
