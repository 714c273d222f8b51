"""Usage: grid_search.py JOB.json. scikit-learn's MLPRegressor under a grid search, scored on the job's holdout."""

import json
import sys
import warnings

import numpy as np
from job import columns
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

GRID = {"hidden_layer_sizes": [(10,), (100,), (32, 32)], "activation": ["tanh", "relu"], "alpha": [1e-4, 1e-1]}

warnings.simplefilter("ignore")
threadpool_limits(1)
with open(sys.argv[1]) as file:
    job = json.load(file)
(x, y), (new_x, new_y) = ((columns(job[part]["x"]).T, columns(job[part]["y"])[0]) for part in ("data", "holdout"))
folds = KFold(5, shuffle=True, random_state=0)
search = GridSearchCV(MLPRegressor(solver="lbfgs", max_iter=500, random_state=0), GRID, cv=folds, scoring="neg_mean_squared_error")
model = TransformedTargetRegressor(make_pipeline(StandardScaler(), search), transformer=StandardScaler()).fit(x, y)
best = model.regressor_[-1].best_estimator_
size = sum(part.size for part in best.coefs_ + best.intercepts_)
print(json.dumps({"method": str(size), "check": float(np.mean((model.predict(new_x) - new_y) ** 2))}))
