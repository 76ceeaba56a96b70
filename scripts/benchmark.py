#!/usr/bin/env python3
"""Time cudalint and clang-tidy side by side, on a sample of the .cu files that clang-tidy accepts in some folders."""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HEADERS = Path(__file__).resolve().parent.parent / "frontend" / "headers"
ROUNDS = 3
KERNEL = """__global__ void k{0}(const float *in, float *out) {{
    __shared__ float tile[32][33];
    for (int r = threadIdx.y; r < 32; r += 8) tile[r][threadIdx.x] = in[r * 32 + threadIdx.x + {0}];
    __syncthreads();
    for (int r = threadIdx.y; r < 32; r += 8) out[r * 32 + threadIdx.x] = tile[threadIdx.x][r];
}}
void run{0}(float *a, float *b) {{ k{0}<<<1, dim3(32, 8)>>>(a, b); }}
"""


@dataclass
class Run:
    seconds: float
    status: int
    output: bytes
    megabytes: int


def timed(command: list[str], cache: Path | None = None, source: Path | None = None) -> Run:
    environment = {**os.environ, "CUDALINT_CACHE_DIR": str(cache or "")}
    start = time.perf_counter()
    with (
        open(source or os.devnull, "rb") as text,
        subprocess.Popen(
            command, stdin=text, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        ) as process,
    ):
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    return Run(time.perf_counter() - start, os.waitstatus_to_exitcode(status), output, usage.ru_maxrss // 1024)


def time_clang_tidy(options: argparse.Namespace, flags: list[str]) -> tuple[list[str], float]:
    """The files that clang-tidy accepts, and its total time for them."""
    toolkit = Path(shutil.which("nvcc") or sys.exit("nvcc is not on the PATH")).resolve().parent.parent / "include"
    parse = ["-x", "cuda", "--cuda-device-only", "-nocudalib", "-nocudainc", "--cuda-gpu-arch=sm_90", "-std=c++17"]
    parse += ["--cuda-feature=+ptx88", "-Xclang", "-target-sdk-version=12.9", "-w", "-include", "cudalint_toolkit.h"]
    parse += [f"-isystem{folder}" for folder in (toolkit, toolkit / "cccl", HEADERS / "dialect")]
    candidates = sorted(str(path) for folder in options.folders for path in folder.rglob("*.cu"))
    random.Random(options.seed).shuffle(candidates)
    files: list[str] = []
    total = 0.0
    for file in candidates:
        tidy = timed([options.clang_tidy, "--config={Checks: '-*,performance-*'}", file, "--", *parse, *flags])
        if tidy.status == 0:
            files.append(file)
            total += tidy.seconds
        if len(files) == options.files:
            break
    return files, total


def median_runs(commands: list[list[str]], cache: Path) -> list[Run]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[timed(command, cache) for command in commands] for _ in range(ROUNDS)]
    return [sorted(runs, key=lambda run: run.seconds)[ROUNDS // 2] for runs in zip(*rounds, strict=True)]


def edited(text: bytes, number: int) -> bytes:
    """With a new line in its first kernel. A file with none gets it at the end, which makes all its results stale."""
    kernel = re.search(rb"^[^/#\n]*__global__[^;{]*\{(?=\s*$)", text, re.MULTILINE)
    if not kernel:
        return text + b"\n// edit %d\n" % number
    return text[: kernel.end()] + b'\nasm volatile("" ::"n"(%d));' % number + text[kernel.end() :]


def time_edits(lint: list[str], files: list[str], cache: Path) -> Run:
    """One command for each file, which reads the edited text from standard input."""
    rounds = []
    source = cache.parent / "edited.cu"
    for number in range(ROUNDS):
        runs = []
        for file in files:
            source.write_bytes(edited(Path(file).read_bytes(), number))
            runs.append(timed([*lint, "-", "--stdin-filename", file], cache, source))
        rounds.append(Run(sum(run.seconds for run in runs), max(run.status for run in runs), b"", 0))
    return sorted(rounds, key=lambda run: run.seconds)[ROUNDS // 2]


def generated(scratch: Path, files: int, kernels: int) -> str:
    """A folder of files, each with that many kernels."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for index in range(files):
        (folder / f"{index}.cu").write_text("".join(KERNEL.format(number) for number in range(kernels)))
    return str(folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("-I", dest="includes", action="append", default=[], help="a folder of headers for both tools")
    parser.add_argument("--files", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cudalint", default="build/bin/cudalint")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    options = parser.parse_args()
    flags = [f"-I{folder}" for folder in options.includes]
    files, tidy = time_clang_tidy(options, flags)
    if not files:
        sys.exit("no file compiles; pass the folders of its headers with -I")

    lint = [options.cudalint, "--format", "json", *flags]
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder) / "cache"
        runs = {"empty cache": timed([*lint, "-j1", *files], cache)}
        runs["second run, no stored results"] = timed([*lint, "-j1", "--no-cache", *files], cache)
        warm = {
            "precompiled headers, no stored results": [*lint, "-j1", "--no-cache", *files],
            "the same on two cores": [*lint, "-j2", "--no-cache", *files],
            "nothing changed": [*lint, "-j1", *files],
        }
        runs.update(zip(warm, median_runs(list(warm.values()), cache), strict=True))
        edits = time_edits([*lint, "-j1"], files, cache)
        print(f"{len(files)} files\n\n| Run | Seconds | Against clang-tidy |\n| --- | ---: | ---: |")
        print(f"| clang-tidy | {tidy:.1f} | |")
        for name, run in [*runs.items(), ("after an edit to one kernel", edits)]:
            print(f"| cudalint, {name} | {run.seconds:.2f} | {tidy / run.seconds:.1f}x |")
        print(f"\nLargest process, with precompiled headers: {max(runs[name].megabytes for name in warm)} MB")
        sizes = [generated(Path(folder), *size) for size in ((10, 20), (100, 20), (10, 200))]
        few, more_files, more_kernels = median_runs([[*lint, "-j1", "--no-cache", each] for each in sizes], cache)
        print(f"Ten times the files: {more_files.seconds / few.seconds:.1f}x the time")
        print(f"Ten times the kernels in a file: {more_kernels.seconds / few.seconds:.1f}x the time")
    if len({run.output for run in runs.values()}) > 1 or any(run.status > 1 for run in [*runs.values(), edits]):
        sys.exit("a run failed, or the reports differ")
    print("The reports on the unedited files are the same bytes.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
