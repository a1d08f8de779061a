"""One of each detector, for the tests that hold for all of them."""

import course_utils as cu

DEFAULTS = [
    cu.PCADetector(),
    cu.BaggedPCADetector(),
    cu.RobustLowRankDetector(),
    cu.HistogramDetector(),
    cu.KDEDetector(),
    cu.GaussianDetector(),
    cu.GMMDetector(),
    cu.EnsembleDetector(),
    cu.Retrained(cu.GaussianDetector()),
    cu.Calibrated(cu.GaussianDetector()),
]
VARIANTS = [
    cu.RobustLowRankDetector(loss="huber"),
    cu.KDEDetector(kernel="epanechnikov"),
    cu.GaussianDetector("diagonal"),
    cu.Retrained(cu.PCADetector(), rounds=2),
]
