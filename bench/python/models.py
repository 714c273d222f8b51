"""Usage: models.py FOLDER NAME…

Writes scikit-learn's bundled data sets, and models trained by PyTorch, for the benchmarks of classifiers and large networks.
A NAME is a data set, or a network's widths as in 64-32-10, which may end in @SEED.
"""

from __future__ import annotations

import itertools
import sys
import warnings
from pathlib import Path

import numpy as np
import torch
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold
from torch import nn

SETS = {"digits": datasets.load_digits, "wine": datasets.load_wine, "cancer": datasets.load_breast_cancer}
RANDOM_ROWS = {10: 500, 784: 2000}


def save_table(path: Path, x: np.ndarray, y: np.ndarray) -> None:
    header = ",".join([*(f"x{k + 1}" for k in range(x.shape[1])), "y"])
    np.savetxt(path, np.c_[x, y], "%.6g", ",", header=header, comments="")


def save_splits(folder: Path, name: str) -> None:
    x, y = SETS[name](return_X_y=True)
    x = x / 16 if name == "digits" else x
    for split, parts in enumerate(StratifiedKFold(4, shuffle=True, random_state=0).split(x, y)):
        for part, rows in zip(("train", "test"), parts):
            save_table(folder / f"{name}-{part}-{split}.csv", x[rows], y[rows])


def data_for(folder: Path, sizes: list[int], on_split: bool) -> tuple[np.ndarray, np.ndarray]:
    if on_split:
        table = np.loadtxt(folder / "digits-train-0.csv", delimiter=",", skiprows=1)
        return table[:, :-1], table[:, -1]
    if sizes[0] == 64:
        x, y = datasets.load_digits(return_X_y=True)
        return x / 16, y
    rng = np.random.default_rng(0)
    x = rng.integers(0, 256, (RANDOM_ROWS[sizes[0]], sizes[0])) / 128 - 1
    signal = np.tanh(x @ rng.normal(size=(sizes[0], sizes[-1])) / sizes[0] ** 0.5)
    return x, signal.argmax(1) if sizes[-1] > 1 else signal[:, 0].round(4)


def loss_of(outputs: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return nn.functional.cross_entropy(outputs, y.long()) if outputs.shape[1] > 1 else nn.functional.mse_loss(outputs[:, 0], y)


def save_model(folder: Path, name: str) -> None:
    """With a seed, it is trained to the end on the first split of the digits; otherwise briefly, on all of its own table."""
    widths, _, seed = name.partition("@")
    sizes = [int(width) for width in widths.split("-")]
    torch.manual_seed(int(seed or 0))
    x, y = data_for(folder, sizes, bool(seed))
    model = nn.Sequential(*[part for pair in itertools.pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU())][:-1])
    inputs, targets = torch.tensor(x).float(), torch.tensor(y).float()
    optimizer = torch.optim.Adam(model.parameters(), 1e-2 if seed else 3e-3, weight_decay=1e-4)
    for _ in range(600 if seed else 60):
        optimizer.zero_grad()
        loss_of(model(inputs), targets).backward()
        optimizer.step()
    torch.onnx.export(model, inputs[:2], folder / f"{name}.onnx", input_names=["x"], dynamic_axes={"x": [0]}, dynamo=False)
    torch.save(model, folder / f"{name}.pt")
    if not seed:
        save_table(folder / f"{name}.csv", x, y)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for given in sys.argv[2:]:
        (save_splits if given in SETS else save_model)(Path(sys.argv[1]), given)
