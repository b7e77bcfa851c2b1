"""Runs a command, then prints its exit status, seconds, CPU seconds and peak MiB.

A process inherits its parent's peak memory, so it is started from here, where next to nothing is loaded.
"""

import os
import sys
import time

started = time.perf_counter()
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(pid, 0)
seconds = time.perf_counter() - started
peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(os.waitstatus_to_exitcode(status), seconds, usage.ru_utime + usage.ru_stime, peak)
