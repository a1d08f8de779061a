"""Each detector against a slow, obvious computation that shares no code with it."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from scipy.special import gamma, logsumexp
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_utils as cu
from course_utils.detectors import bagging
from course_utils.numerics.log_sum_exp import rough_log_sum_exps
from course_utils.numerics.quadratic_forms import NARROW


def table(seed, n=120, d=5):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) * rng.uniform(0.1, 9, d) + 3


@pytest.mark.parametrize("seed", range(3))
def test_pca(seed):
    X, new = table(seed), table(seed + 9, n=8)
    pipeline = make_pipeline(StandardScaler(), PCA()).fit(X)
    expected = pipeline.inverse_transform(pipeline.transform(new) * [0, 1, 0, 1, 1])
    rebuilt, error = cu.pca_reconstruction(X, new, components=[2, 4, 5])
    assert np.allclose(rebuilt, expected)
    assert np.allclose(error, ((new - expected) ** 2).mean(axis=1))
    for units, scale in {"original": 1, "standardized": X.std(axis=0)}.items():
        scores = cu.PCADetector([2, 4, 5], units).fit(X).anomaly_score(new)
        assert np.allclose(scores, (((new - expected) / scale) ** 2).mean(axis=1))
        assert np.allclose(cu.PCADetector([2, 4, 5], units).fit(X).explain(new).sum(axis=1), scores)


@pytest.mark.parametrize("n, d", [(90, 6), (1203, 6), (150, NARROW + 3)])
def test_bagging_equals_a_loop_of_pipelines(n, d):
    X, new = table(0, n, d), table(1, 5, d)
    X[:, 0] = np.arange(n) == 4  # constant in the rows of some members
    order, draws = bagging.draw(n, d, count=25, seed=3)
    assert draws.rows[:, np.arange(n) % min(n, bagging.PACKETS)].mean() == pytest.approx(
        0.632, abs=0.01
    )
    expected = np.zeros(5)
    for packets, columns, lots in zip(*draws):
        rows = order[packets[np.arange(n) % len(packets)]]
        assert packets.sum() == round(0.632 * len(packets)) and len(columns) == round(0.8 * d)
        columns = columns[np.ptp(X[rows][:, columns], axis=0) > 0]
        pipeline = make_pipeline(StandardScaler(), PCA(svd_solver="full")).fit(X[rows][:, columns])
        left_out = lots[::-1][: len(columns)].argsort()[len(columns) // 2 :]
        errors = (pipeline.transform(np.vstack([X, new])[:, columns])[:, left_out] ** 2).sum(axis=1)
        expected += (errors[n:] - errors[:n].mean()) / errors[:n].std() / 25
    assert np.allclose(cu.bagging_pca_reconstruction(X, new, 25, random_state=3), expected)


def test_histogram():
    X, expected = table(0), 0
    for column in X.T:
        counts, edges = np.histogram(column, 7)
        height = counts[np.digitize(column, edges[1:-1])] / np.diff(edges)[0]
        expected += np.log((height + stats.norm.pdf(column, column.mean(), column.std())) / 121)
    assert np.allclose(cu.HistogramDetector(7).fit(X).log_density(X), expected)
    assert cu.HistogramDetector().fit(X).bins_ == 10  # twice the cube root of 120, rounded up


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
def test_gaussian(covariance):
    X, new = table(0), table(1, 8)
    sigma = np.cov(X.T, bias=True) if covariance == "full" else X.var(axis=0)
    expected = stats.multivariate_normal(X.mean(axis=0), sigma).logpdf(new)
    detector = cu.GaussianDetector(covariance).fit(X)
    assert np.allclose(detector.log_density(new), expected)
    assert np.allclose(detector.anomaly_score(new), -expected)


def test_mixture_of_separate_groups_is_their_weighted_gaussians():
    groups = [table(0, 200, 2), table(1, 100, 2) + 400]
    X = np.vstack(groups)
    floor = 1e-6 * np.diag(X.var(axis=0))
    bells = [stats.multivariate_normal(g.mean(0), np.cov(g.T, bias=True) + floor) for g in groups]
    expected = logsumexp([bell.logpdf(X) for bell in bells], b=[[2 / 3], [1 / 3]], axis=0)
    detector = cu.GMMDetector().fit(X)
    assert detector.n_components_ == 2
    assert np.allclose(detector.log_density(X), expected)


def test_mixture_on_old_faithful():
    X = cu.load_dataset("faithful").X
    expected = GaussianMixture(2, tol=1e-9, random_state=0).fit(X).score_samples(X)
    assert np.allclose(cu.GMMDetector().fit(X).log_density(X), expected, atol=0.05)


def log_kernels(Q, X, kernel, h):
    u, d = cdist(Q, X) / h, X.shape[1]
    if kernel == "gaussian":
        return stats.norm.logpdf(Q[:, None], X, h).sum(axis=2)
    height = (u <= 1) * (1 if kernel == "tophat" else (1 - u**2) * (d + 2) / 2)
    with np.errstate(divide="ignore"):
        return np.log(np.abs(height) * gamma(d / 2 + 1) / (np.pi * h**2) ** (d / 2))


@pytest.mark.parametrize("kernel", ["gaussian", "tophat", "epanechnikov"])
@pytest.mark.parametrize("d, h", [(1, 0.4), (2, 0.02), (9, 3.5), (64, 0.3), (64, 11)])
def test_kde(kernel, d, h):
    rng = np.random.default_rng(d)
    X, Q = rng.normal(size=(700, d)), rng.normal(size=(250, d)) * rng.uniform(0.5, 3, (250, 1))
    expected = logsumexp(log_kernels(Q, X, kernel, h), axis=1) - np.log(700)
    assert np.allclose(cu.KDEDetector(h, kernel, False).fit(X).log_density(Q), expected, rtol=1e-9)


def test_kde_chooses_the_best_leave_one_out_likelihood(R):
    def left_out(h):
        terms = log_kernels(R, R, "gaussian", h)
        np.fill_diagonal(terms, -np.inf)
        return logsumexp(terms, axis=1) - np.log(99)

    scott = 100 ** (-1 / 7) * np.sqrt(R.var(axis=0).mean())
    best = max(scott * np.geomspace(0.1, 3, 20), key=lambda h: left_out(h).sum())
    kde = cu.KDEDetector(standardize=False).fit(R)
    assert kde.bandwidth_ == pytest.approx(best)
    assert np.allclose(kde.training_scores_, -left_out(best))
    assert cu.KDEDetector("scott", standardize=False).fit(R).bandwidth_ == pytest.approx(scott)


def test_kde_says_when_it_uses_a_sample(R):
    with pytest.warns(UserWarning, match="40 random rows of the 100"):
        cu.KDEDetector(max_reference=40).fit(R)


DENSITIES = [
    cu.HistogramDetector(),
    cu.GaussianDetector(),
    cu.GaussianDetector("diagonal"),
    cu.GMMDetector(2),
    cu.Retrained(cu.GaussianDetector()),
    *[cu.KDEDetector(0.7, kernel) for kernel in ("gaussian", "tophat", "epanechnikov")],
]


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
@pytest.mark.parametrize("d, steps", [(1, 20_000), (2, 500), (3, 70)])
def test_density_integrates_to_one(density, d, steps):
    X = np.random.default_rng(0).normal(size=(60, d)) * [3, 0.02, 40][:d] + 7
    axes = np.linspace(7 - 6 * X.std(axis=0), 7 + 6 * X.std(axis=0), steps).T
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, d)
    total = np.exp(density.fit(X).log_density(grid)).sum() * np.diff(axes)[:, 0].prod()
    assert total == pytest.approx(1, abs=0.05 if d == 3 else 0.01)


def test_retrained():
    X = table(0, 200)
    kept = np.ones(200, dtype=bool)
    for _ in range(3):
        scores = -stats.norm.logpdf(X, X[kept].mean(axis=0), X[kept].std(axis=0)).sum(axis=1)
        kept = scores < np.quantile(scores, 0.8)
    retrained = cu.Retrained(cu.GaussianDetector("diagonal"), keep=0.8, rounds=2).fit(X)
    assert np.allclose(retrained.training_scores_, scores)


def test_retrained_wraps_a_scikit_learn_detector(R):
    X = np.vstack([R, [9, 9, 9]])
    assert cu.Retrained(IsolationForest(random_state=0)).fit(X).training_scores_.argmax() == 100


def test_the_quick_sums_for_choosing_a_bandwidth_hold_six_digits():
    tile, factors = -np.random.default_rng(0).exponential(30, (50, 400)), np.array([900, 30, 1.0])
    expected = [logsumexp(tile * factor, axis=1) for factor in factors]
    assert np.allclose(rough_log_sum_exps(tile, factors), expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.7, 0.9])
def test_pca_keeps_the_fewest_components_that_reach_a_share(share):
    X = table(0, d=8)
    theirs = PCA(share).fit(StandardScaler().fit_transform(X))
    assert len(cu.PCADetector(share).fit(X).components_) == theirs.n_components_


@pytest.mark.parametrize("groups, d", [(1, 2), (3, 8), (6, 2)])
def test_bic_counts_separate_groups(groups, d):
    rng = np.random.default_rng(0)
    X = np.repeat(rng.normal(0, 50, (groups, d)), 100, axis=0) + rng.normal(size=(100 * groups, d))
    assert cu.GMMDetector().fit(X).n_components_ == groups


@pytest.mark.parametrize("detector", [cu.GaussianDetector(), cu.GMMDetector(1)], ids=repr)
def test_the_least_score_of_one_gaussian_is_that_of_its_mean(detector):
    X = table(0)
    at_mean = detector.fit(X).anomaly_score(X.mean(axis=0, keepdims=True))
    assert detector.least_score_ == pytest.approx(at_mean[0])


def test_pca_shares_out_a_score_by_each_value_times_the_slope():
    X = table(0)
    detector, row = cu.PCADetector(2).fit(X), X[:1]
    nudged = row + 1e-6 * np.diag(row[0] - X.mean(axis=0))
    blame = (detector.anomaly_score(nudged) - detector.anomaly_score(row)).clip(min=0)
    parts = detector.explain(row).to_numpy()[0]
    assert np.allclose(parts / parts.sum(), blame / blame.sum(), atol=1e-4)
