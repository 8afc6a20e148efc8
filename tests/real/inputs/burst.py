# SPDX-License-Identifier: MIT
"""A threaded service that has a burst of work, and then obeys one command for each line."""

import ctypes
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

THREADS = 8
recent = []
all_busy = threading.Barrier(THREADS)


def handle(number):
    bodies = [json.dumps({"request": number, "text": "x" * (600 + n % 900)}) for n in range(25000)]
    all_busy.wait()
    recent.append(json.dumps(bodies[-2:]))
    recent.extend(bodies[::400])


with ThreadPoolExecutor(THREADS) as pool:
    list(pool.map(handle, range(THREADS)))
    print("ready", os.getpid(), flush=True)
    for line in sys.stdin:
        if line == "trim\n":
            ctypes.CDLL(None).malloc_trim(0)
        print("done", flush=True)
