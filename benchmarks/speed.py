"""Time the course's detectors beside their peers: `python benchmarks/speed.py [WORK ...]`.

Each side runs with the same number of threads, and its answer is checked against the other's.
"""

import argparse
import importlib.util
import os
import time

import numpy as np
from h2o_glrm import fit_glrm
from scipy.spatial.distance import pdist, squareform
from scipy.special import logsumexp
from scipy.stats import gaussian_kde
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KernelDensity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import course_utils as cu
from course_utils.detectors.kde import CANDIDATES


def timed(work, budget=3.0):
    """The best time of as many runs as fit in `budget` seconds (at least two), and the answer."""
    times = []
    while sum(times) < budget or len(times) < 2:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def report(work, peer, theirs, ours, agreement, agrees):
    print(
        f"| {work} | {peer} | {theirs:.2f} s | {1000 * ours:.0f} ms | {theirs / ours:.0f}× "
        f"| {agreement} |",
        flush=True,
    )
    if not agrees:
        raise SystemExit(f"{work}: the answers disagree.")


def loop_of_pipelines(X, members=500):
    rng, (n, d), total = np.random.default_rng(0), X.shape, 0
    for _ in range(members):
        table = X[:, rng.choice(d, round(0.8 * d), replace=False)]
        rows = rng.choice(n, round(0.632 * n), replace=False)
        table = table[:, np.ptp(table[rows], axis=0) > 0]
        scaler, pca = make_pipeline(StandardScaler(), PCA()).fit(table[rows])
        Z = scaler.transform(table)
        kept = rng.permutation(Z.shape[1]) < Z.shape[1] // 2
        error = ((Z - pca.inverse_transform(pca.transform(Z) * kept)) ** 2).mean(axis=1)
        total += (error - error.mean()) / error.std()
    return total / members


def bagging(threads):
    for name in ("cardio", "shuttle"):
        X = cu.load_dataset(name).X.to_numpy()
        theirs, expected = timed(lambda X=X: loop_of_pipelines(X))
        ours, found = timed(lambda X=X: cu.BaggedPCADetector(500).fit(X).training_scores_)
        r = np.corrcoef(expected, found)[0, 1]  # the two make different random draws
        work = f"500 bagged members, {name}"
        report(work, "loop of pipelines", theirs, ours, f"correlation {r:.3f}", r > 0.99)


def kde_in(d, h=0.5):
    rng = np.random.default_rng(d)
    X = PCA(whiten=True).fit_transform(rng.normal(size=(10_000, d)))  # SciPy's kernel is then round
    Q = rng.normal(size=(2_000, d))
    peers = {
        "SciPy": timed(lambda: gaussian_kde(X.T, h).logpdf(Q.T)),
        "scikit-learn": timed(lambda: KernelDensity(bandwidth=h).fit(X).score_samples(Q)),
    }
    ours, found = timed(lambda: cu.KDEDetector(h, standardize=False).fit(X).log_density(Q))
    peer = min(peers, key=lambda name: peers[name][0])
    gap = np.abs(found - peers["SciPy"][1]).max()
    report(f"Gaussian KDE, d = {d}", peer, peers[peer][0], ours, f"within {gap:.0e}", gap < 1e-8)


def kde(threads):
    for d in (2, 9, 64):
        kde_in(d)


def bandwidths(threads):
    X = cu.load_dataset("digits").X
    X = X.loc[:, X.std() > 0].to_numpy()[np.random.default_rng(0).permutation(len(X))]
    grid = cu.KDEDetector("scott", standardize=False).fit(X).bandwidth_ * CANDIDATES
    search = GridSearchCV(KernelDensity(), {"bandwidth": grid}, n_jobs=threads)
    theirs, expected = timed(lambda: search.fit(X).best_params_["bandwidth"])
    ours, found = timed(lambda: cu.KDEDetector("cv", standardize=False).fit(X).bandwidth_)
    # The peer's tree overestimates at narrow bandwidths, so ours is held to SciPy's exact sums.
    exact = grid[np.argmax([left_out_likelihood(X, h) for h in grid])]
    agreement = f"h = {found:.2f}; exact {exact:.2f}, peer {expected:.2f}"
    report(
        "20 bandwidths, digits", "GridSearchCV", theirs, ours, agreement, np.isclose(found, exact)
    )


def left_out_likelihood(X, h):
    exponents = -squareform(pdist(X, "sqeuclidean")) / (2 * h**2)
    np.fill_diagonal(exponents, -np.inf)
    return logsumexp(exponents, axis=1).mean() - X.shape[1] * np.log(h)


def low_rank(threads):
    if not importlib.util.find_spec("h2o"):
        print('| absolute loss | H2O is missing: pip install ".[h2o]" | | | | |')
        return
    X = cu.load_dataset("cardio").X.to_numpy()
    ours, model = timed(lambda: cu.RobustLowRankDetector(14).fit(X))
    loss = np.abs(X - model.reconstruct(X).to_numpy()).sum()
    theirs, their_loss = fit_glrm(X, rank=14, threads=threads)
    agreement = f"loss {loss:.0f}, peer {their_loss:.0f}"
    report(
        "absolute loss, cardio, rank 14", "H2O GLRM", theirs, ours, agreement, loss <= their_loss
    )


if __name__ == "__main__":
    works = {work.__name__: work for work in (bagging, kde, bandwidths, low_rank)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", choices=[*works, []], help="default: all")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    os.environ["COURSE_PROGRESS"] = "0"
    print("| Work | Peer | Peer's time | Ours | Ratio | Answers |\n|---|---|--:|--:|--:|---|")
    with threadpool_limits(arguments.threads):
        for name in arguments.work or works:
            works[name](arguments.threads)
