"""`make bench`: runs each module in a process of its own, and prints one table."""

import argparse
import os
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from bench import report
from bench.harness import MissingTool
from bench.results import Row, measure_all

MODULES = (
    "compositor",
    "pixels",
    "drawing",
    "no_simd",
    "window_manager",
    "scaling",
    "crowds",
    "triangles",
    "python_api",
    "desktop",
    "clients",
    "terminal",
    "guest",
    "traces",
    "startup",
    "boot",
    "profile",
    "replays",
    "live",
)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description="Time wsbe beside its peers.",
        epilog="Example: python -m bench compositor pixels --seed 7",
    )
    parser.add_argument("modules", nargs="*", help=f"any of {', '.join(MODULES)}; default: all")
    parser.add_argument("--seed", type=int, help="lay the scenes out differently")
    parser.add_argument("--write-docs", action="store_true", help="update the tables in the manual")
    options = parser.parse_args()
    if unknown := [name for name in options.modules if name not in MODULES]:
        parser.error(f"no module {unknown[0]!r}: choose from {', '.join(MODULES)}")
    if options.write_docs and options.modules:
        parser.error("--write-docs needs the whole run, so name no module")
    if options.seed is not None:
        os.environ["WSBE_BENCH_SEED"] = str(abs(options.seed))

    modules = options.modules or MODULES
    results = _run(modules)
    failures = [name for name in modules if name not in results]
    if results:
        print(report.table([row for rows in results.values() for row in rows]))
        print(f"\n{report.tally(results)}")
    if failures:
        print(f"Not measured, for the reasons above: {', '.join(failures)}", file=sys.stderr)
    elif options.write_docs:
        report.write_docs(results)
    return 1 if failures else 0


def _run(modules: list[str]) -> dict[str, list[Row]]:
    results = {}
    for name in modules:
        print(f"timing {name}...", file=sys.stderr, flush=True)
        with ProcessPoolExecutor(1, get_context("spawn")) as worker:
            try:
                results[name] = worker.submit(measure_all, name).result()
            except MissingTool as error:
                print(error, file=sys.stderr)
            except Exception as error:
                traceback.print_exception(error)
    return results


if __name__ == "__main__":
    sys.exit(main())
