#!/usr/bin/env python3
"""Remove one barrier at a time from correct kernels, and compare cudalint's errors with racecheck's reports."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

INPUTS = Path(__file__).resolve().parent.parent / "test-inputs" / "barriers"
MAIN = """
#include <cstdlib>
int main(int, char **arguments) {
    static float host[1 << 14];
    for (float &each : host) each = rand() / float(RAND_MAX);
    float *in, *out;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    switch (atoi(arguments[1])) { CASES }
    return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
}
"""


@dataclass
class Kernel:
    name: str
    block: str
    text: str

    @property
    def is_mutant(self) -> bool:
        return "_without_" in self.name


def variants(source: str) -> tuple[str, list[Kernel]]:
    """The text before the first kernel, and each kernel followed by its mutants."""
    prelude, *parts = re.split(r"(?=^// cudalint: block)", source, flags=re.MULTILINE)
    kernels = []
    for text in parts:
        block, name = re.findall(r"block\((.*?)\)\n__global__ void (\w+)", text)[0]
        kernels.append(Kernel(name, block, text))
        for number, barrier in enumerate(re.finditer(r"__sync(threads|warp)\(\);", text), 1):
            mutant = f"{name}_without_{number}"
            without = text[: barrier.start()] + text[barrier.end() :]
            kernels.append(Kernel(mutant, block, without.replace(f"void {name}(", f"void {mutant}(")))
    return prelude, kernels


def racecheck(source: Path, kernels: list[Kernel]) -> set[str]:
    program = source.with_suffix("")
    subprocess.run(["nvcc", "-arch=native", "-o", program, source], check=True)

    def has_race(index: int) -> bool:
        command = ["compute-sanitizer", "--tool", "racecheck", str(program), str(index)]
        run = subprocess.run(command, capture_output=True, text=True, timeout=120)
        hazards = re.search(r"RACECHECK SUMMARY: (\d+) hazard", run.stdout)
        if not hazards or run.returncode != 0:
            sys.exit(f"{kernels[index].name}: {run.stdout}{run.stderr}")
        return int(hazards[1]) > 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return {
            each.name for each, races in zip(kernels, pool.map(has_race, range(len(kernels))), strict=True) if races
        }


def lint(command: str, source: Path) -> set[str]:
    checks = "shared-race,divergent-barrier,shared-out-of-bounds,uninitialized-shared"
    words = [*shlex.split(command), "--format", "json", "--checks", checks, str(source)]
    run = subprocess.run(words, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        sys.exit(run.stderr)
    return {finding["kernel"] for finding in json.loads(run.stdout)["findings"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default="build/bin/cudalint", help="the linter, with any options")
    parser.add_argument("--measure", action="store_true", help="only print what racecheck reports; needs a GPU")
    options = parser.parse_args()

    prelude, kernels = variants((INPUTS / "correct.cu").read_text())
    cases = " ".join(f"case {i}: {k.name}<<<1, dim3({k.block})>>>(in, out); break;" for i, k in enumerate(kernels))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "mutants.cu"
        source.write_text(prelude + "".join(each.text for each in kernels) + MAIN.replace("CASES", cases))
        if options.measure:
            print("\n".join(sorted(racecheck(source, kernels))))
            return 0
        reported = lint(options.command, source)

    measured = set((INPUTS / "racecheck.txt").read_text().split())
    mutants = {each.name for each in kernels if each.is_mutant}
    print("| Kernels | Count | Racecheck reports | cudalint reports | Both |\n| --- | ---: | ---: | ---: | ---: |")
    for label, names in (("Originals", {each.name for each in kernels} - mutants), ("Mutants", mutants)):
        counts = (len(names & group) for group in (names, measured, reported, measured & reported))
        print(f"| {label} | " + " | ".join(map(str, counts)) + " |")
    print("missed:", *sorted(measured - reported))
    print("only cudalint:", *sorted(reported - measured))
    return 0 if reported <= mutants and len(measured & reported) >= 0.9 * len(measured) > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
