"""Usage: table_rivals.py JOB.json. scikit-learn's regressors on one thread, scored on the job's holdout."""

import json
import sys
import time
import warnings

import numpy as np
from job import columns
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

warnings.simplefilter("ignore")
threadpool_limits(1)
with open(sys.argv[1]) as file:
    job = json.load(file)
(x, y), (new_x, new_y) = ((columns(job[part]["x"]).T, columns(job[part]["y"])[0]) for part in ("data", "holdout"))
rivals = {"line": LinearRegression(), "boosting": HistGradientBoostingRegressor(random_state=0)}
# Its time grows with the cube of the rows.
if len(y) <= 1000:
    kernel = ConstantKernel() * Matern(np.ones(x.shape[1]), nu=2.5) + WhiteKernel(0.1)
    rivals["Gaussian process"] = make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True))
for method, model in rivals.items():
    start = time.process_time()
    model.fit(x, y)
    seconds = time.process_time() - start
    print(json.dumps({"method": method, "seconds": seconds, "check": float(np.mean((model.predict(new_x) - new_y) ** 2))}))
