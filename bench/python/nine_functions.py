"""The recipe of examples/nine-functions.js in PyTorch, in float64 on one thread, without the figures.

Prints the NRMSE that the widest network reaches on the sine.
"""

import json

import torch

torch.set_num_threads(1)
torch.set_default_dtype(torch.float64)
torch.manual_seed(0)

X = torch.linspace(-10, 10, 10_000)[:, None]
TARGETS = [X.sin(), X.cos(), X.tan(), X.exp(), 2 * X + 3, X**2, X**3, X**4, X.abs()]


def fit(target: torch.Tensor, width: int) -> float:
    y = (target - target.mean()) / target.var(correction=0)
    model = torch.nn.Sequential(torch.nn.Linear(1, width), torch.nn.Sigmoid(), torch.nn.Linear(width, 1))
    for layer in model[::2]:
        torch.nn.init.xavier_uniform_(layer.weight)
        torch.nn.init.zeros_(layer.bias)
    optimiser = torch.optim.Adam(model.parameters(), 1e-3, fused=True)
    for _ in range(100):
        order = torch.randperm(len(X))
        for x_batch, y_batch in zip(X[order].split(32), y[order].split(32)):
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(model(x_batch), y_batch).backward()
            optimiser.step()
    with torch.no_grad():
        return float((torch.nn.functional.mse_loss(model(X), y) / y.var(correction=0)).sqrt())


if __name__ == "__main__":
    errors = [[fit(target, width) for width in range(1, 11)] for target in TARGETS]
    print(json.dumps(errors[0][-1]))
