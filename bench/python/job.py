"""A job as bench/job.ts writes it, so that every rival starts from the same numbers."""

from __future__ import annotations

import collections
import functools
import itertools
import json
import statistics
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from networks import Array, Network, effective_rank, layerwise_hessian, mean_squared_error

Methods = dict[str, Callable[[], Any]]


def columns(matrix: dict[str, Any]) -> np.ndarray:
    return np.ascontiguousarray(np.reshape(matrix["data"], (matrix["rows"], -1)).T, dtype=float)


def read_samples(samples: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    return columns(samples["x"]), columns(samples["y"])[0]


def read_network(network: dict[str, Any]) -> tuple[Network, np.ndarray]:
    layers = network["layers"]
    hidden = tuple(len(layer["weights"]) for layer in layers[:-1])
    theta = np.concatenate([np.c_[layer["weights"], layer["biases"]].ravel() for layer in layers])
    return Network(len(layers[0]["weights"][0]), hidden, layers[0]["activation"]), theta


class Job:
    def __init__(self, path: str) -> None:
        with open(path) as file:
            job = json.load(file)
        self.workload: str = job["workload"]
        self.is_study = self.workload.endswith("study")
        self.counts: collections.Counter[str] = collections.Counter()
        if "matrix" in job:
            self.matrix = columns(job["matrix"])
            return
        self.data = read_samples(job["data"])
        self.x, self.y = read_samples(job["nodes"]) if "nodes" in job else self.data
        self.holdout = job.get("holdout") and read_samples(job["holdout"])
        self.steps: int = job.get("steps", 0)
        self.rate: float = job.get("learningRate", 0)
        self.batch_size: int | None = job.get("batchSize")
        self.target: float = job.get("stopAt", 0) ** 2 * self.y.var()
        self.damping: float = job.get("damping", 1e-2)
        self.tolerance: float = job.get("tolerance", 0)
        starts = [read_network(network) for network in job["starts"]]
        self.net, self.theta = starts[0]
        grouped = itertools.groupby(starts, key=lambda start: start[0])
        self.groups = [(net, np.stack([theta for _, theta in group])) for net, group in grouped]

    @functools.cached_property
    def shuffled(self) -> np.ndarray:
        """Sample indices, a minibatch per row. Each epoch's last, short batch is dropped."""
        rng, whole = np.random.default_rng(0), len(self.y) // self.batch_size
        epochs = self.steps // -(-len(self.y) // self.batch_size)
        orders = [rng.permutation(len(self.y))[: whole * self.batch_size] for _ in range(epochs)]
        return np.reshape(orders, (-1, self.batch_size))

    def batches(self, x: Array, y: Array, convert: Callable[..., Array] = np.asarray) -> Iterator[tuple[Array, Array]]:
        if self.batch_size:
            return ((x[:, picked], y[picked]) for picked in convert(self.shuffled))
        return itertools.repeat((x, y), self.steps)

    def count_training(self, starts: np.ndarray, steps: int) -> None:
        """Records the steps that a loop really took, on one network or a stack of them."""
        self.counts["updates"] += starts.size * int(steps)

    def loss(self, theta: Array) -> float:
        return mean_squared_error(np, self.net, self.net.layers(np.asarray(theta)), self.x, self.y)

    def summary(self, fits: Iterable[tuple[Network, np.ndarray]]) -> float:
        """Takes every fit's spectrum. Returns the class's size if there is a holdout, else the mean effective rank."""
        ranks, members = [], 0
        for net, theta in fits:
            ranks.append(effective_rank(np.linalg.eigvalsh(layerwise_hessian(np, net, theta, *self.data))))
            self.counts["eigenvalues"] += net.params
            if self.holdout:
                loss = mean_squared_error(np, net, net.layers(theta), *self.holdout)
                members += loss <= self.tolerance**2 * self.holdout[1].var()
        return members if self.holdout else statistics.mean(ranks)
