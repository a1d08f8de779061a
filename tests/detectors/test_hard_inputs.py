"""Small inputs on which detectors commonly go wrong, each with its right answer."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import course_utils as cu
from course_utils import GMMDetector, KDEDetector, PCADetector
from course_utils.detectors.base import TiesWarning
from course_utils.detectors.mixed import takes_gaps


def test_score_is_the_reconstruction_error():
    X = [[t, t] for t in range(-5, 6)] + [[1, -1]]
    assert PCADetector(1, contamination=0.05).fit(X).training_scores_.argmax() == 11
    assert cu.pca_reconstruction(X, components=1)[1].argmax() == 11


def test_density_is_exact_far_from_the_data(R):
    kde = KDEDetector(0.1, standardize=False).fit(R)
    assert kde.log_density([[4, -2, 4]])[0] == pytest.approx(-651.0765, abs=1e-4)


def test_defaults_do_not_depend_on_units(detector, R):
    plain = clone(detector).fit(R).training_scores_
    stretched = detector.fit(R * [1, 1000, 1]).training_scores_
    assert np.allclose(stretched - stretched.min(), plain - plain.min(), atol=1e-7)


def test_large_offset(detector, R):
    plain = clone(detector).fit(R).anomaly_score(R)
    assert np.allclose(detector.fit(R + 1e8).anomaly_score(R + 1e8), plain, atol=2e-6)


def test_a_row_is_not_its_own_neighbour(R):
    scores = KDEDetector(0.01, standardize=False).fit(R).training_scores_
    gaps = np.sort(np.linalg.norm(R[:, None] - R, axis=2), axis=1)[:, 1]
    assert scores.argmax() == gaps.argmax()
    assert np.corrcoef(scores, gaps**2)[0, 1] > 0.999


@pytest.mark.parametrize("kernel", ["tophat", "epanechnikov"])
@pytest.mark.parametrize("bandwidth", [0.5, "cv", "scott"])
def test_no_neighbour_in_reach(R, kernel, bandwidth):
    kde = KDEDetector(bandwidth, kernel).fit(np.vstack([R, [30, 30, 30]]))
    assert kde.log_density([[-99, 0, 0]])[0] == -np.inf
    assert np.isfinite(kde.anomaly_score([[-99, 0, 0]])).all()
    assert kde.training_scores_.argmax() == 100 and 0 < kde.bandwidth_ < 5


@pytest.mark.filterwarnings("ignore")
def test_fewer_rows_than_columns(detector, R):
    assert np.isfinite(detector.fit(R.T).anomaly_score(np.vstack([R.T, R.T + 1]))).all()


def test_nothing_left_to_measure(R):
    with pytest.warns(UserWarning, match="round-off"):
        PCADetector(3).fit(np.column_stack([R, R[:, 0] - R[:, 1]]))


def test_constant_column(detector):
    X = np.random.default_rng(0).normal(size=(1000, 3))
    padded = np.column_stack([X, np.full(1000, 14.62)])
    plain = clone(detector).fit(X).training_scores_
    assert np.allclose(detector.fit(padded).training_scores_, plain)
    assert (detector.explain(padded)[3] == 0).all()
    assert plain.max() < detector.anomaly_score([[0, 0, 0, 15]])[0] < np.inf


def test_columns_in_another_order(detector, R):
    X = pd.DataFrame(R, columns=["a", "b", "c"])
    detector.fit(X)
    assert np.array_equal(detector.anomaly_score(X[["c", "b", "a"]]), detector.anomaly_score(X))
    assert detector.explain(X[["c", "b", "a"]])[["a", "b", "c"]].equals(detector.explain(X))
    with pytest.raises(ValueError, match=r"lacks the columns \['b'\]"):
        detector.anomaly_score(X[["a", "c"]])


@pytest.mark.parametrize("value, word", [(np.nan, "missing"), (np.inf, "infinite")])
def test_missing_value(detector, R, value, word):
    X = pd.DataFrame(R, columns=["age", "b", "c"])
    fitted = clone(detector).fit(X)
    X.loc[17, "age"] = value
    if word == "missing" and takes_gaps(detector):
        assert fitted.explain(X).loc[17, "age"] == 0 < fitted.anomaly_score(X)[17] < np.inf
        return
    for use in (detector.fit, fitted.anomaly_score):
        with pytest.raises(ValueError, match=f"column 'age' has 1 {word}.*row 17"):
            use(X)


def test_text_column(detector, R):
    if takes_gaps(detector):
        plain = clone(detector).fit(R).training_scores_
        with_text = detector.fit(pd.DataFrame(R).assign(site="north").rename(columns=str))
        assert np.allclose(with_text.training_scores_, plain, atol=0.05)
        return
    with pytest.raises(ValueError, match="column 'site' is not numeric"):
        detector.fit(pd.DataFrame(R).assign(site="north"))


@pytest.mark.filterwarnings("ignore:.*round-off")
def test_ties_at_the_threshold(detector):
    X = np.repeat([[0.0], [1.0]], [80, 20], axis=0)
    with warnings.catch_warnings(action="error", category=TiesWarning):
        detector.fit(X).anomaly_score(X)
    for use in (detector.is_anomaly, detector.predict, lambda _: detector.threshold_):
        with pytest.warns(TiesWarning, match="ties at the threshold"):
            use(X)


@pytest.mark.parametrize("huge", [1e160, -1e300])
def test_a_cell_too_large_to_square_is_named(detector, R, huge):
    fitted, R[17, 2] = clone(detector).fit(R), huge
    for use in (detector.fit, fitted.anomaly_score):
        with pytest.raises(ValueError, match=r"column 2 has 1 value beyond .* row 17"):
            use(R)


def test_the_largest_cell_allowed_gives_finite_scores(detector, R):
    far = R.copy()
    far[17, 2] = 1e100
    scores = detector.fit(R).anomaly_score(far)
    assert np.isfinite(scores).all() and scores.argmax() == 17


def test_identical_known_rows_make_any_difference_strange(detector):
    new = [[5, 14.62], [5, 14.7], [9, 14.62]]
    scores = detector.fit([[5, 14.62]] * 30).anomaly_score(new)
    assert scores[0] == detector.training_scores_.max() < scores[1] < scores[2] < np.inf
    assert detector.explain(new).idxmax(axis=1)[1:].tolist() == [1, 0]
    assert not detector.explain(new).iloc[0].any()


@pytest.mark.filterwarnings("ignore:the rows support")
@pytest.mark.parametrize("n_components", [2, 3, "bic"])
@pytest.mark.parametrize("copies", [1, 3])
def test_an_outlier_does_not_get_its_own_component(R, n_components, copies):
    X = np.vstack([R, np.full((copies, 3), 50)])
    assert GMMDetector(n_components).fit(X).training_scores_.argmax() >= 100


@pytest.mark.parametrize("components, kept", [(0.9, 2), (np.int64(2), 2), ((1, 3), 2), (1, 1)])
def test_components_that_work(R, components, kept):
    assert len(PCADetector(components).fit(R).components_) == kept


@pytest.mark.parametrize("components", [0, [0], 99, "two", [], [1, 1], True, 1.0, -1, [1.5]])
def test_components_that_raise(R, components):
    with pytest.raises(ValueError, match="from 1 to 3"):
        PCADetector(components).fit(R)


@pytest.mark.parametrize("nonsense", ["two", -1, [0]], ids=repr)
def test_no_argument_is_silently_ignored(detector, R, nonsense):
    for name in detector.get_params(deep=False):
        with pytest.raises(ValueError, match=name):
            clone(detector).set_params(**{name: nonsense}).fit(R)
