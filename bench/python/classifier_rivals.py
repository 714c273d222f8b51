"""Usage: classifier_rivals.py TRAIN.csv TEST.csv [MODEL.pt]

Prints the test accuracy of scikit-learn's classifiers or, given a model, of each stage of pruning it by magnitude.
"""

from __future__ import annotations

import json
import sys
import warnings

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

PRUNED_SHARE, TUNING_STEPS, FEWEST_WEIGHTS = 0.1, 300, 60


def plain(train: np.ndarray, test: np.ndarray) -> dict[str, float]:
    rivals = {"MLPClassifier": MLPClassifier(max_iter=1000, random_state=0), "logistic regression": LogisticRegression(max_iter=1000)}
    return {
        name: make_pipeline(StandardScaler(), rival).fit(train[:, :-1], train[:, -1]).score(test[:, :-1], test[:, -1])
        for name, rival in rivals.items()
    }


def pruned(train: torch.Tensor, test: torch.Tensor, model: torch.nn.Module) -> list[tuple[int, float]]:
    """The smallest weights of all layers go, a share at a time, with fine-tuning by Adam after each."""
    weights = [parameter for parameter in model.parameters() if parameter.dim() == 2]
    stages = []
    while True:
        with torch.no_grad():
            sizes = torch.cat([weight[weight != 0].abs() for weight in weights])
            stages.append((len(sizes), (model(test[:, :-1]).argmax(1) == test[:, -1]).float().mean().item()))
            masks = [weight.abs() > sizes.quantile(PRUNED_SHARE) for weight in weights]
        if len(sizes) < FEWEST_WEIGHTS:
            return stages
        optimizer = torch.optim.Adam(model.parameters(), 1e-2, weight_decay=1e-4)
        for _ in range(TUNING_STEPS):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(train[:, :-1]), train[:, -1].long()).backward()
            optimizer.step()
            for weight, mask in zip(weights, masks):
                weight.data *= mask


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    tables = [np.loadtxt(path, delimiter=",", skiprows=1) for path in sys.argv[1:3]]
    if len(sys.argv) > 3:
        print(json.dumps(pruned(*(torch.from_numpy(table).float() for table in tables), torch.load(sys.argv[3], weights_only=False))))
    else:
        print(json.dumps(plain(*tables)))
