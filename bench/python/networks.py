"""The mathematics that the rivals share. `xp` is numpy, jax.numpy or torch.

The loss is the mean squared error. A network is a flat vector holding, layer by layer, a row-major
(units, fan_in + 1) matrix whose last column is the bias. Samples are columns.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any  # a NumPy, JAX or PyTorch array

BETA1, BETA2, ADAM_EPSILON = 0.9, 0.999, 1e-8
LM_MIN_DAMPING = 1e-12
LM_STALL_WINDOW, LM_STALL_FRACTION = 10, 1e-3
HESSIAN_CHUNK = 32  # Hessian columns per pass of automatic differentiation


@dataclass(frozen=True)
class Network:
    inputs: int
    hidden: tuple[int, ...]
    activation: str

    @functools.cached_property
    def shapes(self) -> list[tuple[int, int]]:
        sizes = (self.inputs, *self.hidden, 1)
        return [(units, fan_in + 1) for fan_in, units in itertools.pairwise(sizes)]

    @property
    def params(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes)

    def layers(self, theta: Array) -> list[Array]:
        """Views of the layer matrices; leading axes of `theta` are kept."""
        views, start = [], 0
        for rows, columns in self.shapes:
            stop = start + rows * columns
            views.append(theta[..., start:stop].reshape(*theta.shape[:-1], rows, columns))
            start = stop
        return views


def effective_rank(eigenvalues: Array) -> float:
    magnitudes = np.abs(np.asarray(eigenvalues))
    shares = magnitudes[magnitudes > 0] / magnitudes.sum()
    return float(np.exp(-shares @ np.log(shares)))


def activate(xp: Any, activation: str, z: Array) -> Array:
    if activation == "tanh":
        return xp.tanh(z)
    if activation == "relu":
        return z * (z > 0)
    return xp.sigmoid(z) if hasattr(xp, "sigmoid") else 1 / (1 + xp.exp(-z))


def slope_of(xp: Any, activation: str, a: Array) -> Array:
    if activation == "relu":
        return xp.sign(a)
    return 1 - a * a if activation == "tanh" else a * (1 - a)


def mean_squared_error(xp: Any, net: Network, layers: list[Array], x: Array, y: Array) -> Array:
    """One loss per leading index of the layers."""
    signal = x
    for index, layer in enumerate(layers):
        weights, bias = layer[..., :-1], layer[..., -1:]
        signal = (weights * signal if weights.shape[-1] == 1 else weights @ signal) + bias
        if index < len(net.hidden):
            signal = activate(xp, net.activation, signal)
    return ((signal[..., 0, :] - y) ** 2).mean(-1)


@dataclass
class Sweep:
    """A forward and a backward pass; every list has one entry per layer."""

    layers: list[Array]
    inputs: list[Array]  # with a row of ones for the bias
    slopes: list[Array]  # activation', hidden layers only
    deltas: list[Array]  # d output / d pre-activation
    residual: Array


def sweep(xp: Any, net: Network, theta: Array, x: Array, y: Array) -> Sweep:
    layers, ones = net.layers(theta), xp.ones_like(x[:1])
    inputs, slopes, deltas = [xp.concatenate([x, ones])], [], [ones]
    for layer in layers[:-1]:
        a = activate(xp, net.activation, layer @ inputs[-1])
        inputs.append(xp.concatenate([a, ones]))
        slopes.append(slope_of(xp, net.activation, a))
    for layer, slope in zip(layers[:0:-1], slopes[::-1]):
        deltas.insert(0, (layer[:, :-1].T @ deltas[0]) * slope)
    return Sweep(layers, inputs, slopes, deltas, (layers[-1] @ inputs[-1])[0] - y)


def column_outer(a: Array, b: Array) -> Array:
    return (a[:, None] * b[None]).reshape(-1, a.shape[-1])


def transposed_jacobian(xp: Any, state: Sweep) -> Array:
    return xp.concatenate([column_outer(d, a) for d, a in zip(state.deltas, state.inputs)])


def layerwise_hessian(xp: Any, net: Network, theta: Array, x: Array, y: Array) -> Array:
    """The exact Hessian from per-sample second derivatives between pre-activations.

    Each block is then a few matrix products, far less work than one pass per parameter.
    """
    state = sweep(xp, net, theta, x, y)
    depth, samples = len(state.layers), len(y)
    weights = [layer[:, :-1] for layer in state.layers]

    def apply(matrix: Array, stack: Array) -> Array:
        return (matrix @ stack.reshape(len(stack), -1)).reshape(len(matrix), -1, samples)

    blocks: dict[tuple[int, int], Array] = {}
    for k in range(depth):
        # Tangents of later layers with respect to layer k's pre-activations: (units, units_k, n).
        units_k = len(weights[k])
        dz, da = {k: xp.eye(units_k, dtype=x.dtype)[:, :, None] * xp.ones_like(y)}, {}
        for m in range(k + 1, depth):
            da[m] = state.slopes[m - 1][:, None] * dz[m - 1]
            dz[m] = apply(weights[m], da[m])
        second = dz[depth - 1]
        for m in range(depth - 1, k - 1, -1):
            error = state.deltas[m] * state.residual
            if m < depth - 1:
                a = state.inputs[m + 1][:-1]
                bend = -2 * a if net.activation == "tanh" else 1 - 2 * a if net.activation == "sigmoid" else 0  # f'' / f'
                second = state.slopes[m][:, None] * apply(weights[m + 1].T, second)
                second = second + (error * bend)[:, None] * dz[m]
            (units, fan), fan_k = net.shapes[m], net.shapes[k][1]
            block = second.reshape(-1, samples) @ column_outer(state.inputs[m], state.inputs[k]).T
            block = block.reshape(units, units_k, fan, fan_k).swapaxes(1, 2)
            if m > k:
                cross = da[m].reshape(-1, samples) @ column_outer(error, state.inputs[k]).T
                cross = xp.moveaxis(cross.reshape(fan - 1, units_k, units, fan_k), 2, 0)
                block = block + xp.concatenate([cross, xp.zeros_like(cross[:, :1])], axis=1)
            blocks[m, k] = block.reshape(units * fan, -1) * (2 / samples)
    rows = [[blocks[m, k] if m >= k else blocks[k, m].T for k in range(depth)] for m in range(depth)]
    return xp.concatenate([xp.concatenate(row, axis=1) for row in rows])


def eager_lm(xp: Any, solve: Callable[..., Array], job: Any, net: Network, theta: Array, x: Array, y: Array) -> Array:
    """Levenberg-Marquardt; every trial step counts, accepted or not. It stops early at the job's target loss."""
    state, damping, moved = sweep(xp, net, theta, x, y), job.damping, True
    identity = xp.eye(net.params, dtype=x.dtype)
    squares = earlier = float(state.residual @ state.residual)
    for step in range(1, job.steps + 1):
        if moved:
            jacobian = transposed_jacobian(xp, state)
            normal, slope = jacobian @ jacobian.T, jacobian @ state.residual
        candidate = theta - solve(normal + damping * identity, slope)
        trial = sweep(xp, net, candidate, x, y)
        trial_squares = float(trial.residual @ trial.residual)
        moved = trial_squares < squares
        if moved:
            theta, state, squares = candidate, trial, trial_squares
        damping = max(damping / 3, LM_MIN_DAMPING) if moved else damping * 4
        if squares <= job.target * len(y):
            break
        if job.is_study and step % LM_STALL_WINDOW == 0:
            if 0 < earlier - squares < LM_STALL_FRACTION * earlier:
                break
            earlier = squares
    return theta
