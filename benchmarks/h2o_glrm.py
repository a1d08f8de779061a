"""H2O's generalized low-rank model, as a peer. It needs Java and the `h2o` extra."""

import os
import time

import numpy as np


def fit_glrm(X, rank, threads):
    """The best time and the best sum of absolute residuals of three seeds.

    Starting the server, which listens on loopback only, and moving the data are not timed.
    """
    os.environ["DO_NOT_TRACK"] = "1"  # H2O's own switch for telemetry
    import h2o
    from h2o.backend import H2OLocalServer
    from h2o.estimators import H2OGeneralizedLowRankEstimator

    times, losses = [], []
    with H2OLocalServer.start(nthreads=threads, bind_to_localhost=True, verbose=False) as server:
        h2o.connect(server=server, verbose=False)
        h2o.no_progress()
        frame = h2o.H2OFrame(X)
        for seed in (1, 2, 3):
            model = H2OGeneralizedLowRankEstimator(k=rank, loss="Absolute", seed=seed)
            start = time.perf_counter()
            model.train(training_frame=frame)
            times.append(time.perf_counter() - start)
            rebuilt = model.predict(frame).as_data_frame(use_pandas=False, header=False)
            losses.append(np.abs(X - np.array(rebuilt, dtype=float)).sum())
        h2o.connection().close()
    return min(times), min(losses)
