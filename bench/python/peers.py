"""Usage: peers.py jax|torch|numpy JOB.json

Times each way in which a rival can do a job, in float64 on one thread, and prints a JSON line for each.
A study is run once and timed from outside, imports included; anything else is timed here, once warm.
"""

from __future__ import annotations

import os

for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_name] = "1"
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # let OpenBLAS pick its best kernels
    os.environ.pop(_name, None)

import ctypes
import importlib
import json
import platform
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from job import Job

REPEAT_BUDGET_S = 0.5


def warm_seconds(call: Callable[[], Any]) -> float:
    """The median of at least three calls, or one if it takes over a second."""
    repeats: list[float] = []
    while sum(repeats) < REPEAT_BUDGET_S or (len(repeats) < 3 and repeats[0] < 1):
        start = time.perf_counter()
        call()
        repeats.append(time.perf_counter() - start)
    return statistics.median(repeats)


def keep_freed_memory() -> None:
    """Stops glibc from returning large temporaries to the system, which would cost the rivals page faults."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for parameter in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(parameter, 2**30)


def main(rival: str, path: str) -> None:
    keep_freed_memory()
    np.seterr(all="ignore")
    job = Job(path)
    for method, call in importlib.import_module(f"with_{rival}").methods(job).items():
        job.counts.clear()
        check = float(np.linalg.norm(np.asarray(call())))
        counts = dict(job.counts)
        seconds = {} if job.is_study else {"seconds": warm_seconds(call)}
        print(json.dumps({"method": method, "check": check, "counts": counts, **seconds}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
