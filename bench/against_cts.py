#!/usr/bin/env python3
"""Times assay's sweeps and OpenCL-CTS's on one OpenCL device, and prints the ratios.

Both try every f32 input of each function at scalar width. Both start with empty kernel caches, and
are timed from the start of the process to its end. CTS goes first, so it is the one that reads the
driver's files from the disk.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from typing import Any

from runs import ASSAY, Timing, run_assay, timed

FUNCTIONS = ["sin", "exp", "log", "erf", "tan", "tgamma"]


def find_target(assay: str, selector: str) -> dict[str, Any]:
    listed = subprocess.run([assay, "devices", "--json", "--on", selector], capture_output=True,
                            text=True, check=False)
    targets = json.loads(listed.stdout)["targets"] if listed.returncode == 0 else []
    if len(targets) != 1 or targets[0]["api"] != "opencl":
        found = ", ".join(target["id"] for target in targets) or listed.stderr.strip()
        sys.exit(f"--on {selector} must select one OpenCL device: {found}")
    target: dict[str, Any] = targets[0]
    return target


def time_assay(assay: str, target: dict[str, Any], functions: list[str], cache: str) -> Timing:
    cases = [f"math.{function}.f32" for function in functions]
    timing, results = run_assay(assay, [*cases, "--tier", "full", "--on", target["id"]], cache)
    swept = {result["case"] for result in results.values() if result.get("exhaustive")}
    if swept != set(cases):
        sys.exit(f"assay did not sweep {', '.join(sorted(set(cases) - swept))}:\n{timing.output}")
    return timing


def time_cts(cts: str, target: dict[str, Any], function: str, cache: str) -> Timing:
    """The target's "select" leaves the loader one driver, so its platform is the first."""
    select = target["select"]
    # Scalar only, with no relaxed math. -d and -g toggle double and half, where the device has them.
    toggles = [flag for flag, name in (("-d", "f64"), ("-g", "f16")) if target["capabilities"][name]]
    timing = timed([cts, function, "-1", "-r", *toggles],
                   {**select, "CL_PLATFORM_INDEX": "0",
                    "CL_DEVICE_TYPE": "all",
                    "CL_DEVICE_INDEX": select.get("DEVICE_INDEX", "0")}, cache)
    if target["device"] not in timing.output:
        sys.exit(f"CTS did not run on {target['device']}:\n{timing.output}")
    return timing


def print_row(label: str, cts: Timing, assay: Timing) -> None:
    remark = "" if cts.status == 0 else "  CTS failed, and may have stopped early"
    print(f"{label:<10}{cts.wall:>10.2f}{assay.wall:>12.2f}{cts.wall / assay.wall:>8.1f}"
          f"{cts.cpu:>10.2f}{assay.cpu:>12.2f}{cts.cpu / assay.cpu:>8.1f}{remark}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cts", help="the path of CTS's test_bruteforce")
    parser.add_argument("functions", nargs="*", default=FUNCTIONS)
    parser.add_argument("--on", default="opencl", help="one OpenCL device, as for assay run")
    parser.add_argument("--assay", default=ASSAY)
    parser.add_argument("--runs", type=int, default=1, help="of assay, each with empty caches")
    parser.add_argument("--again", action="store_true",
                        help="also time one more run of assay, with the driver's cache filled")
    options = parser.parse_intermixed_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    for program in (options.cts, options.assay):
        if not (os.path.isfile(program) and os.access(program, os.X_OK)):
            parser.error(f"{program} is not a program that can be run")
    cts, assay = os.path.abspath(options.cts), os.path.abspath(options.assay)

    target = find_target(assay, options.on)
    print(f"{target['id']}: {target['device']}, {len(os.sched_getaffinity(0))} cores; in seconds")
    print(f"{'':<10}{'CTS wall':>10}{'assay wall':>12}{'ratio':>8}{'CTS CPU':>10}{'assay CPU':>12}"
          f"{'ratio':>8}", flush=True)
    total = Timing(0, 0, 0, "")
    for function in options.functions:
        with tempfile.TemporaryDirectory() as cache:
            timing = time_cts(cts, target, function, cache)
        total = Timing(total.wall + timing.wall, total.cpu + timing.cpu,
                       total.status or timing.status, "")
        print(f"{function:<10}{timing.wall:>10.2f}{'':>20}{timing.cpu:>10.2f}", flush=True)
    runs = []
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as cache:
            runs.append(time_assay(assay, target, options.functions, cache))
            print_row("all", total, runs[-1])
            if options.again and len(runs) == options.runs:
                print_row("again", total, time_assay(assay, target, options.functions, cache))
    if len(runs) > 1:
        print_row("median", total, Timing(statistics.median(run.wall for run in runs),
                                          statistics.median(run.cpu for run in runs), 0, ""))


if __name__ == "__main__":
    main()
