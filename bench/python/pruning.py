"""Usage: pruning.py JOB.json

Global magnitude pruning with fine-tuning in PyTorch. Each round prunes a fifth of what is left, at least one, and
fine-tunes by Adam and then L-BFGS until the tolerance is met. Prints the fewest nonzero parameters that met it.
"""

import json
import sys

import torch
from job import Job
from networks import mean_squared_error
from torch.nn.utils import prune

torch.set_num_threads(1)


def main(job: Job) -> int:
    x, y = torch.from_numpy(job.x), torch.from_numpy(job.y)
    limit = job.tolerance**2 * job.y.var()
    model = torch.nn.Module()
    model.theta = torch.nn.Parameter(torch.from_numpy(job.theta))
    prune.identity(model, "theta")

    def loss() -> torch.Tensor:
        return mean_squared_error(torch, job.net, job.net.layers(model.theta_orig * model.theta_mask), x, y)

    def fine_tune() -> bool:
        adam = torch.optim.Adam(model.parameters(), 1e-2, fused=True)
        lbfgs = torch.optim.LBFGS(model.parameters(), max_iter=50, line_search_fn="strong_wolfe", tolerance_change=0)

        def closure() -> torch.Tensor:
            model.zero_grad()
            value = loss()
            value.backward()
            return value

        for optimiser in [adam] * 500 + [lbfgs] * 20:
            if optimiser.step(closure) <= limit:
                return True
        return bool(loss() <= limit)

    best = left = job.net.params
    while left > 1:
        model.theta = model.theta_orig * model.theta_mask
        prune.l1_unstructured(model, "theta", amount=max(1, left // 5))
        left = int(model.theta_mask.sum())
        if not fine_tune():
            break
        best = left
    return best


if __name__ == "__main__":
    print(json.dumps({"method": "magnitude pruning", "check": main(Job(sys.argv[1]))}))
