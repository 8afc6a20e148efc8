# SPDX-License-Identifier: MIT
"""Threads that work out the same digests until the input ends, and print those that they got."""

import ctypes
import hashlib
import json
import os
import sys
import threading
import zlib

PR_SET_PTRACER = 0x59616D61
digests, done = set(), threading.Event()


def work():
    while True:
        text = json.dumps({str(key): [key / 7] * 50 for key in range(300)}).encode()
        digests.add(hashlib.sha256(zlib.decompress(zlib.compress(text))).hexdigest())
        if done.is_set():
            return


ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_long(-1))
threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads:
    thread.start()
print("ready", os.getpid(), flush=True)
sys.stdin.read()
done.set()
for thread in threads:
    thread.join()
print(*digests)
