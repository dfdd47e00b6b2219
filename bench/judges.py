#!/usr/bin/env python3
"""Sweeps cases with the screen on the device and then on the host, and compares the results.

Without names it takes every scalar f32 function of one operand. The status is 1 if they differ.
"""

import argparse
import re
import subprocess
import sys

from runs import ASSAY, ROOT, Results, run_assay

CATALOGUE = ROOT / "src" / "suites" / "math" / "catalogue.c"
KEYS = ["status", "inputs", "failures", "max_ulp", "worst", "digest", "histogram"]


def unary_functions(assay: str) -> list[str]:
    listed = subprocess.run([assay, "list", "--tier", "standard", "math.*.f32"],
                            capture_output=True, text=True, check=True)
    names = re.findall(r'\{"(\w+)", "\w:', CATALOGUE.read_text())  # a signature such as "f:fi"
    return sorted({f"math.{name}.f32" for name in names} & set(listed.stdout.split()))


def sweep(options: argparse.Namespace, cases: list[str], judge: str) -> Results:
    done, results = run_assay(options.assay,
                              [*cases, "--tier", "full", "--on", options.on, "--judge", judge])
    ran = {name: result for name, result in results.items() if result["status"] != "Skip"}
    others = [name for name, result in ran.items()
              if not result.get("exhaustive") or result.get("judge") != judge]
    print(f"{judge}: {len(ran) - len(others)} cases swept in {done.wall:.1f} s", flush=True)
    for name in others:
        print(f"  not so: {name}, {ran[name]['status']} {ran[name].get('details', '')}")
    return ran


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--on", required=True, help="as for assay run")
    parser.add_argument("--assay", default=ASSAY)
    options = parser.parse_intermixed_args()

    cases = options.cases or unary_functions(options.assay)
    device, host = sweep(options, cases, "device"), sweep(options, cases, "host")
    differences = 0
    for name in sorted(device.keys() | host.keys()):
        for key in KEYS:
            left, right = device.get(name, {}).get(key), host.get(name, {}).get(key)
            if left != right:
                differences += 1
                print(f"{name}: {key} is {left} on the device and {right} on the host")
    print(f"{differences} differences in {', '.join(KEYS)}")
    sys.exit(1 if differences else 0)


if __name__ == "__main__":
    main()
