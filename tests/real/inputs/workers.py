# SPDX-License-Identifier: MIT
"""Usage: workers.py METHOD. Shares out a fixed job among processes that are started that way."""

import json
import multiprocessing
import sys


def work(number, results):
    rows = [{"row": row, "text": str(row * number)} for row in range(3000)]
    results.send(len(json.dumps(rows)))


if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    pipes = [context.Pipe(duplex=False) for _ in range(4)]
    workers = [context.Process(target=work, args=(n, pipe[1])) for n, pipe in enumerate(pipes)]
    for worker in workers:
        worker.start()
    print([pipe[0].recv() for pipe in pipes])
    for worker in workers:
        worker.join()
    print([worker.exitcode for worker in workers])
