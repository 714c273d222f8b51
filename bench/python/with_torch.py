"""The jobs in PyTorch. torch.compile is not used: it needs a C++ compiler at run time."""

from __future__ import annotations

import numpy as np
import torch
from job import Job, Methods
from networks import HESSIAN_CHUNK, Array, Network, eager_lm, layerwise_hessian, mean_squared_error

torch.set_num_threads(1)


def adam(job: Job, net: Network, start: np.ndarray) -> np.ndarray:
    layers = [layer.clone().requires_grad_() for layer in net.layers(torch.from_numpy(start))]
    optimiser = torch.optim.Adam(layers, job.rate, fused=True)
    for batch in job.batches(torch.from_numpy(job.x), torch.from_numpy(job.y), torch.from_numpy):
        total = mean_squared_error(torch, net, layers, *batch).sum()
        for layer, gradient in zip(layers, torch.autograd.grad(total, layers)):
            layer.grad = gradient
        optimiser.step()
    job.count_training(start, optimiser.state[layers[0]]["step"])
    return torch.cat([layer.detach().flatten(-2) for layer in layers], dim=-1).numpy()


def solve(matrix: Array, vector: Array) -> Array:
    return torch.cholesky_solve(vector[:, None], torch.linalg.cholesky_ex(matrix).L)[:, 0]


def lm(job: Job, net: Network, start: np.ndarray) -> np.ndarray:
    tensors = map(torch.from_numpy, (start, job.x, job.y))
    return eager_lm(torch, solve, job, net, *tensors).numpy()


def methods(job: Job) -> Methods:
    if job.workload == "eigenvalues":
        matrix = torch.from_numpy(job.matrix)
        return {"eigvalsh": lambda: torch.linalg.eigvalsh(matrix)}
    if job.workload == "adam-study":
        return {"seeds batched": lambda: job.summary((net, t) for net, starts in job.groups for t in adam(job, net, starts))}
    if job.workload == "lm-study":
        return {"Cholesky": lambda: job.summary((net, lm(job, net, t)) for net, starts in job.groups for t in starts)}
    net = job.net
    if job.workload == "hessian":
        theta, x, y = map(torch.from_numpy, (job.theta, job.x, job.y))
        gradient = torch.func.grad(lambda t: mean_squared_error(torch, net, net.layers(t), x, y))
        reverse_twice = torch.func.jacrev(gradient, chunk_size=HESSIAN_CHUNK)
        return {"autodiff, chunked": lambda: reverse_twice(theta), "by hand": lambda: layerwise_hessian(torch, net, theta, x, y)}
    train = lm if job.workload == "lm" else adam
    return {"eager": lambda: job.loss(train(job, net, job.theta))}
