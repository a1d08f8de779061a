import numpy as np
import pytest

from course_utils import Calibrated, EnsembleDetector, GaussianDetector, KDEDetector

SOURCES = {
    "bell": lambda rng, n: rng.normal(size=(n, 3)),
    "heavy tails": lambda rng, n: rng.standard_t(1.5, size=(n, 3)),
    "ties": lambda rng, n: rng.poisson(0.5, size=(n, 3)),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    "detector", [GaussianDetector(), KDEDetector(0.2), EnsembleDetector(5)], ids=repr
)
def test_a_five_percent_level_raises_five_percent_false_alarms(detector, source):
    rng, rates = np.random.default_rng(0), []
    for _ in range(150):
        model = Calibrated(detector).fit(SOURCES[source](rng, 198))
        rates.append((model.p_values(SOURCES[source](rng, 200)) <= 0.05).mean())
    margin = 3 * np.std(rates) / np.sqrt(len(rates))  # three standard errors: about 0.006
    assert np.mean(rates) <= 0.05 + margin
    assert source == "ties" or np.mean(rates) >= 0.05 - margin


def test_p_values_by_counting(R):
    model, new = Calibrated(GaussianDetector()).fit(R), np.vstack([R, R * 2])
    as_high = model.calibration_scores_ >= model.anomaly_score(new)[:, None] - 1e-12
    assert np.array_equal(model.p_values(new), (1 + as_high.sum(axis=1)) / 51)


@pytest.mark.parametrize(
    "rows, share, held", [(4, 0.25, 1), (4, 0.5, 2), (4, 0.2, 0), (4, 0.75, 0)]
)
def test_one_row_must_be_held_out_and_two_fitted(R, rows, share, held):
    model = Calibrated(GaussianDetector("diagonal"), held_out=share)
    if held:
        assert len(model.fit(R[:rows]).calibration_scores_) == held
    else:
        with pytest.raises(ValueError, match="too few"):
            model.fit(R[:rows])
