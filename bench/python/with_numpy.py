"""The jobs in NumPy and LAPACK, with hand-written derivatives."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from job import Job, Methods
from networks import ADAM_EPSILON, BETA1, BETA2, Array, Network, eager_lm, layerwise_hessian


def numpy_backprop(net: Network, theta: np.ndarray, samples: int) -> Callable[..., tuple[Array, Array]]:
    """Hand-written backpropagation on reused buffers; it follows in-place changes of `theta`."""
    gradient = np.empty_like(theta)
    layers, gradients = net.layers(theta), net.layers(gradient)
    inputs = [np.ones((*theta.shape[:-1], fan, samples)) for _, fan in net.shapes]
    signals = [buffer[..., :-1, :] for buffer in inputs]
    inputs_t = [buffer.swapaxes(-1, -2) for buffer in inputs]
    weights_t = [layer[..., :-1].swapaxes(-1, -2) for layer in layers]
    is_tanh, last = net.activation == "tanh", len(net.hidden)

    def evaluate(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        signals[0][...] = x
        for i in range(last):
            z = layers[i] @ inputs[i]
            if is_tanh:
                np.tanh(z, out=signals[i + 1])
            else:
                np.reciprocal(1 + np.exp(-z), out=signals[i + 1])
        residual = layers[last] @ inputs[last] - y
        delta = residual * (2 / samples)
        for i in range(last, 0, -1):
            np.matmul(delta, inputs_t[i], out=gradients[i])
            a = signals[i]
            delta = weights_t[i] * delta if i == last else weights_t[i] @ delta
            delta *= 1 - a * a if is_tanh else a - a * a
        np.matmul(delta, inputs_t[0], out=gradients[0])
        return residual, gradient

    return evaluate


def adam(job: Job, net: Network, start: np.ndarray) -> np.ndarray:
    theta, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    backprop = numpy_backprop(net, theta, job.batch_size or len(job.y))
    for step, batch in enumerate(job.batches(job.x, job.y), 1):
        _, gradient = backprop(*batch)
        mean += (1 - BETA1) * (gradient - mean)
        square += (1 - BETA2) * (gradient * gradient - square)
        correction = (1 - BETA2**step) ** 0.5
        theta -= job.rate * correction / (1 - BETA1**step) * mean / (np.sqrt(square) + ADAM_EPSILON * correction)
    job.count_training(start, step)
    return theta


def lm(job: Job, net: Network, start: np.ndarray) -> np.ndarray:
    """scipy.optimize.least_squares is several times slower than this loop."""
    from scipy.linalg.lapack import dposv

    return eager_lm(np, lambda a, b: dposv(a, b)[1], job, net, start, job.x, job.y)


def jacobi_methods(matrix: np.ndarray) -> Methods:
    """One set of singular vectors is enough for a symmetric matrix; joba=0 asks for relative accuracy."""
    from scipy.linalg.lapack import dgejsv

    matrix = np.asfortranarray(matrix)
    return {
        "dgejsv, left vectors": lambda: dgejsv(matrix, joba=0, jobu=0, jobv=3)[0],
        "dgejsv, right vectors": lambda: dgejsv(matrix, joba=0, jobu=3, jobv=0)[0],
    }


def methods(job: Job) -> Methods:
    if job.workload == "eigenvalues":
        return {"eigvalsh": lambda: np.linalg.eigvalsh(job.matrix)}
    if job.workload == "jacobi":
        return jacobi_methods(job.matrix)
    if job.workload == "hessian":
        return {"by hand": lambda: layerwise_hessian(np, job.net, job.theta, job.x, job.y)}
    if job.workload == "adam-study":
        return {"seeds batched": lambda: job.summary((net, t) for net, starts in job.groups for t in adam(job, net, starts))}
    if job.workload == "lm-study":
        return {"Cholesky": lambda: job.summary((net, lm(job, net, t)) for net, starts in job.groups for t in starts)}
    train = lm if job.workload == "lm" else adam
    return {"by hand": lambda: job.loss(train(job, job.net, job.theta))}
