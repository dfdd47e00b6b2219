#!/usr/bin/env python3
"""Sweeps cases with the screen on the device and then on the host, and compares the results.

Without names it takes every scalar f32 function of one operand. The status is 1 if they differ.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from against_cts import timed

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "src" / "suites" / "math" / "catalogue.c"
KEYS = ["status", "inputs", "failures", "max_ulp", "worst", "digest", "histogram"]


def unary_functions(assay: str) -> list[str]:
    listed = subprocess.run([assay, "list", "--tier", "standard", "math.*.f32"],
                            capture_output=True, text=True, check=True)
    names = re.findall(r'\{"(\w+)", "\w:', CATALOGUE.read_text())  # a signature such as "f:fi"
    return sorted({f"math.{name}.f32" for name in names} & set(listed.stdout.split()))


def sweep(options: argparse.Namespace, cases: list[str], judge: str) -> dict[str, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        done = timed([options.assay, "run", *cases, "--tier", "full", "--on", options.on,
                      "--judge", judge, "--out", f"{folder}/out"], {}, folder)
        if done.status not in (0, 1):
            sys.exit(f"assay ended with status {done.status}:\n{done.output}")
        records = map(json.loads, Path(folder, "out", "results.jsonl").read_text().splitlines())
        ran = {f"{record['case']} on {record['target']}": record for record in records
               if record["type"] == "result" and record["status"] != "Skip"}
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
    parser.add_argument("--assay", default=str(ROOT / "build" / "assay"))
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
