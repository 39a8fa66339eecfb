"""Runs the device tests, compute-sanitizer and the benchmarks of this bundle on a GPU, and prints one table.

Python needs pytest, NumPy and Pillow; with PyTorch or CuPy, their arrays are tested too, and with ORBRAY_CORPUS, real
files. A device or a tool that is missing fails the run.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from run_tests import cmocka_cases, count, pytest_outcomes, summary

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "site" / "orbray" / "bin" / "orbray"
PROGRAMS = ROOT / "bin" / "device_tests"
# Some tests ask for too much memory on purpose, which the driver reports as an error.
MEMCHECK = ["compute-sanitizer", "--tool=memcheck", "--report-api-errors=no", "--error-exitcode=70"]
PARTS = ("tests", "python", "sanitizer", "bench")


@dataclass(frozen=True)
class Row:
    check: str
    device: str
    passed: bool
    result: str
    seconds: float


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    seconds: float


def run(words: Sequence[str | Path], log: Path, **environment: str) -> Run:
    start = time.monotonic()
    with log.open("w") as file:
        try:
            status = subprocess.call(words, cwd=ROOT, env={**os.environ, **environment}, stdout=file, stderr=file)
        except OSError as error:
            status = 127
            print(error, file=file)
    return Run(status, log.read_text(errors="replace"), time.monotonic() - start)


def all_passed(counts: Counter[str]) -> bool:
    return counts["passed"] > 0 and counts["failed"] == 0


def check_program(logs: Path, name: str, device: str, tool: Sequence[str] = ()) -> Row:
    check = f"memcheck {name}" if tool else name
    log = logs / f"{check.replace(' ', '-')}-{device}.log"
    done = run([*tool, PROGRAMS, name], log, ORBRAY_TEST_DEVICES=device, CMOCKA_MESSAGE_OUTPUT="STDOUT")
    counts = count([outcome for _, outcome in cmocka_cases(done.output)], done.status)
    errors = re.findall(r"ERROR SUMMARY: (\d+ errors?)", done.output)
    return Row(check, device, all_passed(counts), ", ".join([summary(counts), *errors]), done.seconds)


def check_python(logs: Path, devices: str, jobs: int) -> Row:
    report = logs / "pytest.xml"
    report.unlink(missing_ok=True)
    words = [sys.executable, "-m", "pytest", "-q", "-m", "device", f"--junitxml={report}"]
    words += [f"--numprocesses={jobs}"] if find_spec("xdist") else []
    paths = os.pathsep.join(filter(None, [str(ROOT / "site"), os.environ.get("PYTHONPATH")]))
    tested = {"ORBRAY_COMMAND": str(COMMAND), "ORBRAY_TEST_INSTALLED": "1", "ORBRAY_TEST_DEVICES": devices}
    done = run(words, logs / "pytest.log", PYTHONPATH=paths, **tested)
    counts = count(pytest_outcomes(report), done.status)
    return Row("the command and Python", devices, all_passed(counts), summary(counts), done.seconds)


def check_workload(logs: Path, name: str, device: str) -> Row:
    """The command checks the workload's picture too."""
    done = run([COMMAND, "bench", name, "--device", device, "--json"], logs / f"bench-{name}-{device}.log")
    figures = json.JSONDecoder().raw_decode(done.output, done.output.index("[\n"))[0][0] if done.status == 0 else {}
    times = [f"{stage} {figures[f'{stage}_ms']:.4g} ms" for stage in ("build", "frame") if f"{stage}_ms" in figures]
    return Row(f"bench {name}", device, done.status == 0, ", ".join(times) or done.output.strip()[-100:], done.seconds)


def listed(*words: str | Path) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def print_table(rows: list[Row]) -> None:
    cells = [("check", "device", "", "result", "seconds")]
    cells += [
        (row.check, row.device, "ok" if row.passed else "FAILED", row.result, f"{row.seconds:.0f}") for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--devices", default="cuda,opencl", help="with commas between (default: %(default)s)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help="%(choices)s")
    parser.add_argument("--workloads", nargs="+", metavar="NAME", help="in place of the standard ones")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="tests to run at once")
    parser.add_argument("--logs", type=Path, help="the folder for each check's output")
    options = parser.parse_args()
    logs = (options.logs or Path(tempfile.mkdtemp(prefix="orbray-gpu-"))).resolve()
    logs.mkdir(parents=True, exist_ok=True)
    devices = options.devices.split(",")
    print(listed(COMMAND, "devices"), flush=True)

    programs = listed(PROGRAMS).split()
    checks: list[Callable[[], Row]] = []
    if "python" in options.only:
        checks += [partial(check_python, logs, options.devices, max(options.jobs // 2, 1))]
    if "sanitizer" in options.only:
        sanitized = [device for device in devices if device.startswith("cuda")]
        checks += [partial(check_program, logs, name, device, MEMCHECK) for device in sanitized for name in programs]
    if "tests" in options.only:
        checks += [partial(check_program, logs, name, device) for device in devices for name in programs]
    with ThreadPoolExecutor(options.jobs) as pool:
        rows = list(pool.map(lambda check: check(), checks))
    # The benchmarks have the machine to themselves.
    if "bench" in options.only:
        standard = re.findall(r"^  (\w\S+)$", listed(COMMAND, "bench", "--help"), re.MULTILINE)
        rows += [check_workload(logs, name, devices[0]) for name in options.workloads or standard]

    print_table(rows)
    failures = sum(not row.passed for row in rows)
    print(f"The logs are in {logs}.\n{len(rows) - failures} passed, {failures} failed")
    return 1 if failures or not rows else 0


if __name__ == "__main__":
    sys.exit(main())
