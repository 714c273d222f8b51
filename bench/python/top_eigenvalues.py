"""Usage: top_eigenvalues.py MODEL.pt TABLE.csv float64|float32

The Hessian's ten largest eigenvalues by ARPACK on PyTorch's double backward pass, with the graph kept between products.
"""

from __future__ import annotations

import json
import sys
import time

import numpy as np
import torch
from scipy.sparse.linalg import LinearOperator, eigsh

torch.set_num_threads(1)


def main(model_path: str, table_path: str, precision: str) -> None:
    dtype = getattr(torch, precision)
    model = torch.load(model_path, weights_only=False).to(dtype)
    table = torch.from_numpy(np.loadtxt(table_path, delimiter=",", skiprows=1)).to(dtype)
    outputs, y = model(table[:, :-1]), table[:, -1]
    loss = torch.nn.functional.cross_entropy(outputs, y.long()) if outputs.shape[1] > 1 else ((outputs[:, 0] - y) ** 2).mean()
    parameters = list(model.parameters())
    gradient = torch.cat([part.flatten() for part in torch.autograd.grad(loss, parameters, create_graph=True)])
    seconds: list[float] = []

    def times(vector: np.ndarray) -> np.ndarray:
        start = time.perf_counter()
        parts = torch.autograd.grad(gradient, parameters, torch.from_numpy(vector).to(dtype), retain_graph=True)
        product = torch.cat([part.flatten() for part in parts]).numpy()
        seconds.append(time.perf_counter() - start)
        return product

    operator = LinearOperator((len(gradient),) * 2, times, dtype=precision)
    values = eigsh(operator, 10, which="LA", tol=1e-6, return_eigenvectors=False)
    print(json.dumps({"eigenvalues": sorted(map(float, values), reverse=True), "productSeconds": np.median(seconds)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
