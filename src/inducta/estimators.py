"""Estimators for scikit-learn's pipelines and searches. They need the `sklearn` extra."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "inducta.estimators needs scikit-learn: pip install scikit-learn", name=error.name
    ) from error

from inducta.api.neural import learn_network, learn_perceptron
from inducta.api.predictor import Predictor
from inducta.api.rules import learn_rules
from inducta.api.tables import names
from inducta.api.trees import learn_tree
from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.data.dataset import Column
from inducta.data.roles import every_column
from inducta.data.schema import Attribute, Kind
from inducta.data.source import Source
from inducta.data.targets import target_column
from inducta.learn.neural.settings import Activation
from inducta.learn.neural.settings import Algorithm as NeuralAlgorithm
from inducta.learn.rules.settings import Algorithm as RuleAlgorithm
from inducta.learn.tree.settings import (
    Algorithm,
    Criterion,
    Discretisation,
    Pruning,
    bins_to_read_in,
)
from inducta.read.frames import from_array, from_frame


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """A learner behind scikit-learn's interface. Its parameters are the learner's options."""

    _learn: ClassVar[Callable[..., Predictor]]

    def _keep(self, parameters: dict[str, Any]) -> None:
        """scikit-learn finds each parameter under its own name, untouched."""
        for name in parameters.keys() - {"self"}:
            setattr(self, name, parameters[name])

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a frame or an array."""
        source = self._source(X, reset=True)
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        labels = check_array(
            column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y"
        )
        check_consistent_length(range(source.n_rows), labels)
        target = self._target(labels, str(getattr(y, "name", None) or "target"))

        weights = None
        if sample_weight is not None:
            weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64)
            if weights.shape != labels.shape:
                raise InputError(f"sample_weight has shape {weights.shape}, not {labels.shape}.")
        options = self.get_params()
        categorical, weight_kind = names(options.pop("categorical")), options.pop("weight_kind")
        data = every_column(
            source,
            target,
            categorical,
            weights,
            weight_kind,
            options["threads"],
            bins_to_read_in(options),
        )
        self.model_ = type(self)._learn(data, **options)
        return self

    def _rows(self, X: Any) -> tuple[dict[int, Column], int, int | None]:
        check_is_fitted(self)
        source = self._source(X, reset=False)
        trained = (attribute.name for attribute in self.model_.model.attributes)
        by_position = dict(zip(trained, source.columns.values(), strict=True))
        return self.model_.matched(replace(source, columns=by_position), threads=self.threads)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _source(self, X: Any, reset: bool) -> Source:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return from_frame(X)
        if isinstance(X, list) and np.asarray(X).dtype.kind == "U":
            X = np.array(X, object)  # or NumPy would make text of the numbers beside the words
        array = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
        columns = {f"x{at}": from_array(f"x{at}", values) for at, values in enumerate(array.T)}
        return Source(columns, len(array), "X")


class _Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        """Each row's class."""
        rows = self._rows(X)
        labels: Array = self.classes_.take(self.model_.model.predictions(*rows))
        return labels

    def predict_proba(self, X: Any) -> Array:
        """Each class's probability, in the order of `classes_`."""
        rows = self._rows(X)
        return self.model_.model.shares(*rows)

    def _target(self, labels: Array, name: str) -> Column:
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return Column(Attribute(name, Kind.CATEGORY, tuple(self.classes_.tolist())), codes)


class _Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        """Each row's number."""
        rows = self._rows(X)
        return self.model_.model.predictions(*rows)

    def _target(self, labels: Array, name: str) -> Column:
        return target_column(from_array(name, labels.astype(np.float64)), name, "regression")


class _Readable(_Estimator):
    model_: Any

    def apply(self, X: Any) -> Array:
        """The number of the leaf or the rule in which each row ends."""
        rows = self._rows(X)
        outcomes: Array = self.model_.model.outcomes(*rows)
        return outcomes

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of what the model learned about the target."""
        shares = self.model_.importance
        return np.array([shares[own.name] for own in self.model_.model.attributes])


class TreeClassifier(_Classifier, _Readable):
    """A decision tree that takes categories and blanks as they are, and sets no column aside.

    The parameters are `inducta.learn_tree`'s. An array's columns are named x0, x1 and so on.
    After fitting, `model_` is the `inducta.DecisionTree`, to print or save.
    """

    _learn = learn_tree

    def __init__(
        self,
        algorithm: Algorithm = "auto",
        *,
        criterion: Criterion | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_leaf: int | None = None,
        min_gain: float | None = None,
        significance: float | None = None,
        prune: Pruning | None = None,
        confidence: float | None = None,
        alpha: float | None = None,
        discretise: Discretisation | None = None,
        bins: int | None = None,
        cuts: Mapping[str, Sequence[Any]] | None = None,
        order: Sequence[str] = (),
        split: Sequence[str | Sequence[Any]] = (),
        balance: bool = False,
        categorical: Sequence[str] = (),
        weight_kind: str = "auto",
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._keep(locals())


class TreeRegressor(_Regressor, _Readable):
    """A regression tree. The parameters are those of `inducta.learn_tree` that suit a quantity."""

    _learn = learn_tree

    def __init__(
        self,
        algorithm: Algorithm = "auto",
        *,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_leaf: int | None = None,
        prune: Pruning | None = None,
        alpha: float | None = None,
        bins: int | None = None,
        categorical: Sequence[str] = (),
        weight_kind: str = "auto",
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._keep(locals())


class RuleClassifier(_Classifier, _Readable):
    """An ordered list of if-then rules. The parameters are `inducta.learn_rules`'.

    After fitting, `model_` is the `inducta.Rules`.
    """

    _learn = learn_rules

    def __init__(
        self,
        algorithm: RuleAlgorithm = "auto",
        *,
        max_rules: int | None = None,
        max_depth: int | None = None,
        min_leaf: int | None = None,
        balance: bool = False,
        categorical: Sequence[str] = (),
        weight_kind: str = "auto",
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._keep(locals())


class PerceptronClassifier(_Classifier):
    """A perceptron that needs no scaling or encoding before it. See `inducta.learn_perceptron`."""

    _learn = learn_perceptron

    def __init__(
        self,
        algorithm: NeuralAlgorithm = "auto",
        *,
        rate: float | None = None,
        epochs: int | None = None,
        balance: bool = False,
        categorical: Sequence[str] = (),
        weight_kind: str = "auto",
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._keep(locals())


class _Network(_Estimator):
    _learn = learn_network

    def __init__(
        self,
        algorithm: NeuralAlgorithm = "auto",
        *,
        hidden: int | Sequence[int] | None = None,
        activation: Activation | None = None,
        rate: float | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        weight_decay: float | None = None,
        early_stopping: bool = True,
        patience: int | None = None,
        momentum: float | None = None,
        balance: bool = False,
        categorical: Sequence[str] = (),
        weight_kind: str = "auto",
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._keep(locals())


class NetworkClassifier(_Classifier, _Network):
    """A network that needs no scaling or encoding before it. See `inducta.learn_network`."""


class NetworkRegressor(_Regressor, _Network):
    """The same, with a numeric output."""
