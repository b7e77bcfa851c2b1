"""The process in which a script runs: modules on stdin, then the crew on stdout or a reason on stderr.

The engine's own limits do not cover everything that a script can do, so the caller can still end this.
"""

import sys
from pathlib import Path


def main(seconds: int, mebibytes: int) -> None:
    import quickjs

    engine = quickjs.Context()
    engine.set_time_limit(seconds)
    engine.set_memory_limit(mebibytes << 20)
    try:
        run = engine.eval(Path(__file__).with_name("script_builders.js").read_text("utf-8"))
        sys.stdout.buffer.write(str(run(sys.stdin.read())).encode())
    except quickjs.JSException as error:
        sys.stderr.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
