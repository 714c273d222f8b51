"""The jobs in JAX, with each whole loop compiled."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from job import Job, Methods
from networks import (
    ADAM_EPSILON,
    BETA1,
    BETA2,
    HESSIAN_CHUNK,
    LM_MIN_DAMPING,
    Array,
    Network,
    layerwise_hessian,
    mean_squared_error,
    sweep,
    transposed_jacobian,
)

jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_cpu_enable_async_dispatch", False)

Trained = tuple[Array, Array]  # the steps taken, and the parameters


def loss(net: Network, theta: Array, x: Array, y: Array) -> Array:
    return mean_squared_error(jnp, net, net.layers(theta), x, y)


def adam(job: Job, net: Network, start: Array, x: Array, y: Array, mask: Array = 1.0, batches: Array = None) -> Trained:
    def update(state: tuple[Array, ...], picked: Array) -> tuple[tuple[Array, ...], None]:
        step, theta, mean, square, decay1, decay2 = state
        batch = (x, y) if picked is None else (x[:, picked], y[picked])
        gradient, decay1, decay2 = mask * jax.grad(loss, 1)(net, theta, *batch), decay1 * BETA1, decay2 * BETA2
        mean = BETA1 * mean + (1 - BETA1) * gradient
        square = BETA2 * square + (1 - BETA2) * gradient**2
        theta -= job.rate * mean / (1 - decay1) / (jnp.sqrt(square / (1 - decay2)) + ADAM_EPSILON)
        return (step + 1, theta, mean, square, decay1, decay2), None

    length = job.steps if batches is None else None
    return lax.scan(update, (0, start, 0 * start, 0 * start, 1.0, 1.0), batches, length)[0][:2]


def lm(job: Job, net: Network, start: Array, x: Array, y: Array, mask: Array = None) -> Trained:
    def iterate(carry: tuple[Array, ...]) -> tuple[Array, ...]:
        step, theta, error, damping = carry
        state = sweep(jnp, net, theta, x, y)
        jacobian = transposed_jacobian(jnp, state)
        jacobian = jacobian if mask is None else jacobian * mask[:, None]
        factor = jax.scipy.linalg.cho_factor(jacobian @ jacobian.T + damping * jnp.eye(net.params))
        candidate = theta - jax.scipy.linalg.cho_solve(factor, jacobian @ state.residual)
        trial = loss(net, candidate, x, y)
        better = trial < error
        damping = jnp.where(better, jnp.maximum(damping / 3, LM_MIN_DAMPING), damping * 4)
        return step + 1, jnp.where(better, candidate, theta), jnp.where(better, trial, error), damping

    first = (0, start, loss(net, start, x, y), job.damping)
    return lax.while_loop(lambda carry: (carry[0] < job.steps) & (carry[2] > job.target), iterate, first)[:2]


def chunked_hessian(net: Network, theta: Array, x: Array, y: Array) -> Array:
    _, product = jax.linearize(lambda t: jax.grad(loss, 1)(net, t, x, y), theta)
    return lax.map(product, jnp.eye(net.params), batch_size=HESSIAN_CHUNK)


def padded_fits(job: Job, train: Callable[..., Trained]) -> Iterator[tuple[Network, np.ndarray]]:
    """Compiling every shape costs more than the fits, so each is masked inside the widest of its depth."""
    fit = jax.jit(functools.partial(train, job), static_argnums=0)
    x, y = jax.device_put((job.x, job.y))
    for small, starts in job.groups:
        padded = replace(small, hidden=max(net.hidden for net, _ in job.groups if len(net.hidden) == len(small.hidden)))
        slots = np.concatenate([
            np.c_[layer[:rows, : columns - 1], layer[:rows, -1]].ravel()
            for layer, (rows, columns) in zip(padded.layers(np.arange(padded.params)), small.shapes)
        ])
        for values in starts:
            start, mask = np.zeros((2, padded.params))
            start[slots], mask[slots] = values, 1
            steps, theta = fit(padded, start, x, y, mask)
            job.count_training(values, steps)
            yield small, np.asarray(theta)[slots]


def compiled(function: Callable[..., Array], *arguments: Any) -> Callable[[], Array]:
    jitted, on_device = jax.jit(function), jax.device_put(arguments)
    return lambda: jitted(*on_device).block_until_ready()


def methods(job: Job) -> Methods:
    if job.workload == "eigenvalues":
        return {"eigvalsh": compiled(jnp.linalg.eigvalsh, job.matrix)}
    train = lm if job.workload.startswith("lm") else adam
    if job.is_study:
        return {"padded": lambda: job.summary(padded_fits(job, train))}
    net, arguments = job.net, (job.theta, job.x, job.y)
    if job.workload == "hessian":
        ways = {"by hand": functools.partial(layerwise_hessian, jnp), "autodiff, chunked": chunked_hessian}
        if net.params * len(job.y) * max(net.hidden) < 2e7:
            ways["autodiff"] = jax.hessian(loss, 1)
        return {name: compiled(functools.partial(way, net), *arguments) for name, way in ways.items()}

    def trained_loss(theta: Array, x: Array, y: Array, extra: dict[str, Array]) -> Array:
        return loss(net, train(job, net, theta, x, y, **extra)[1], x, y)

    return {"compiled": compiled(trained_loss, *arguments, {"batches": job.shuffled} if job.batch_size else {})}
