#!/usr/bin/env python3
"""Times this assay beside an earlier one, on the earlier one's cases, and compares their digests.

Each run starts with empty kernel caches. The status is 1 if the two give a case other outputs.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from against_cts import FUNCTIONS
from runs import ASSAY, run_assay

SUITES = ["math", "convert", "int", "atomic", "solver"]


def compare_whole_runs(programs: list[str], on: list[str], library: str) -> bool:
    listed = subprocess.run([programs[1], "list", "--tier", "standard", *SUITES],
                            capture_output=True, text=True, check=True)
    tier = ["--tier", "standard", *on]
    with tempfile.TemporaryDirectory() as folder:
        cases = Path(folder, "cases")
        cases.write_text(listed.stdout)
        (ours, new), (theirs, old) = (
            run_assay(program, ["--caselist", str(cases), "--lib", library, *tier])
            for program in programs)
    print(f"{len(old)} cases: {ours.wall:.1f} s against {theirs.wall:.1f} s, and "
          f"{ours.cpu:.0f} CPU-seconds against {theirs.cpu:.0f}")
    for name in old:
        if new[name]["status"] != old[name]["status"]:
            print(f"  {name}: {old[name]['status']} is now {new[name]['status']}")
    digested = [name for name in old if "digest" in old[name] and "library" not in old[name]]
    differing = [old[name]["case"] for name in digested
                 if new[name].get("digest") != old[name]["digest"]]
    print(f"{len(differing)} of {len(digested)} digests differ", flush=True)
    # Which of two NaNs an instruction passes on may depend on what else shares its kernel.
    same = True
    for case in differing:
        alone = [[result.get("digest") for result in run_assay(program, [case, *tier])[1].values()]
                 for program in programs]
        same = same and alone[0] == alone[1]
        print(f"  {case}: {'the same' if alone[0] == alone[1] else 'DIFFERS'} when run alone")
    return same


def compare_sweeps(programs: list[str], on: list[str], runs: int) -> None:
    sweep = [*(f"math.{function}.f32" for function in FUNCTIONS), "--tier", "full", *on]
    pairs = [[run_assay(program, sweep)[0].wall for program in programs] for _ in range(runs)]
    ours, theirs = (statistics.median(times) for times in zip(*pairs))
    print(f"six sweeps: {ours:.3f} s against {theirs:.3f} s, the medians of {runs} runs in turn")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", help="the path of the earlier assay")
    parser.add_argument("--on", required=True, help="as for assay run")
    parser.add_argument("--lib", help="a solver library; without one, only the sweeps are timed")
    parser.add_argument("--runs", type=int, default=11, help="of the sweeps")
    parser.add_argument("--assay", default=ASSAY)
    options = parser.parse_args()
    programs, on = [options.assay, options.earlier], ["--on", options.on]
    compare_sweeps(programs, on, options.runs)
    sys.exit(0 if options.lib is None or compare_whole_runs(programs, on, options.lib) else 1)


if __name__ == "__main__":
    main()
