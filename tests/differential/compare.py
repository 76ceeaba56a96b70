#!/usr/bin/env python3
"""Apply the safe fixes to generated kernels, and compare their results on the CPU before and after.

Each kernel is built with and without -DOTHER. Each build runs in the launch that the source has and in one that it
lacks, with the threads in three orders. Where the original's results depend on the order, it has a race or reads
unwritten memory, and that case is left out. Anywhere else the fixed kernel must give the same results in every order.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from kernels import generate

KERNELS_IN_FILE = 16
END = "// end\n"


def source_of(seed):
    kernel = generate(seed)
    # Names of its own keep one kernel's inactive code from casting doubt on the others.
    text = f"namespace n{seed} {{\n{kernel.source}void run(int *g) {{ {kernel.launch} }}\n}} {END}"
    return re.sub(r"\b(k|twice|note|load|walk|stage|put|same|next|third|base|kSize)\b", rf"\1_{seed}", text)


def results(folder, compiler, sources):
    """For each seed, build and launch, the set of results over the orders."""
    program = '#include "OnCpu.h"\n' + "".join(sources.values())
    for seed in sources:
        unseen = re.sub(r"\b(k|kSize)\b", rf"\1_{seed}", generate(seed).unseen)
        program += f"namespace n{seed} {{ void runUnseen(int *g) {{ {unseen} }} }}\n"
    program += "int main(int, char **arguments) { cpu::start(arguments);\n"
    program += "".join(f'cpu::report("{seed}", n{seed}::run, n{seed}::runUnseen);\n' for seed in sources) + "}\n"
    program = re.sub(r"(\w+(?:<\d+>)?)<<<(.*?)>>>\((.*?)\);", r"cpu::launch([&] { \1(\3); }, \2);", program)
    soil = r"\g<0> static unsigned block_\1; cpu::soil(\1, sizeof \1, block_\1);"
    program = re.sub(r"__shared__ [^;[]* (\w+)\[[^;]*;", soil, program)
    (folder / "program.cpp").write_text(program)
    found = {}
    for build in ("-UOTHER", "-DOTHER"):
        options = ["-std=c++17", "-w", "-fsanitize=alignment", "-fsanitize-undefined-trap-on-error", build]
        subprocess.run(
            [compiler, *options, f"-I{Path(__file__).parent}", "program.cpp", "-o", "program"], cwd=folder, check=True
        )
        for launch in "01":
            for order in "012":
                run = subprocess.run(
                    [folder / "program", order, launch], capture_output=True, text=True, check=True, timeout=60
                )
                for seed, result in map(str.split, run.stdout.splitlines()):
                    found.setdefault((int(seed), build, launch), set()).add(result)
    return found


def compare(folder, options, seeds, counts):
    before = {seed: source_of(seed) for seed in seeds}
    (folder / "kernels.cu").write_text("".join(before.values()))
    checks = "bank-conflict,single-thread-fill,redundant-fill,single-use-shared"
    lint = subprocess.run(
        [options.command, "--fix", "--no-cache", "--cuda-path", "none", "--checks", checks, "kernels.cu"],
        cwd=folder, capture_output=True, text=True,
    )  # fmt: skip
    if lint.returncode > 1:
        sys.exit(f"seeds {seeds}: {lint.stderr}")
    after = dict(zip(seeds, (text + END for text in (folder / "kernels.cu").read_text().split(END)), strict=False))
    changed = [seed for seed in seeds if before[seed] != after[seed]]
    counts["generated"] += len(seeds)
    old, new = (results(folder, options.compiler, {seed: texts[seed] for seed in changed}) for texts in (before, after))
    for seed in changed:
        cases = [case for case in old if case[0] == seed and len(old[case]) == 1 and old[case] != {"fault"}]
        wrong = [case[1:] for case in cases if new[case] != old[case]]
        counts.update(
            {"fixed": bool(cases), generate(seed).family: bool(cases), "cases": len(cases), "different": bool(wrong)}
        )
        if wrong:
            print(f"seed {seed} differs in {wrong}, where the unseen launch is {generate(seed).unseen}")
            print(before[seed], "became", after[seed], sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default="build/bin/cudalint", type=lambda path: Path(path).resolve())
    parser.add_argument("--compiler", default="c++")
    parser.add_argument("--fixed", type=int, default=120, help="stop once this many fixed kernels have been compared")
    parser.add_argument("--seed", type=int, default=0, help="that of the first kernel")
    options = parser.parse_args()
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        while counts["fixed"] < options.fixed:
            first = options.seed + counts["generated"]
            compare(Path(folder), options, range(first, first + KERNELS_IN_FILE), counts)
            if counts["generated"] > 10 * max(counts["fixed"], KERNELS_IN_FILE):
                sys.exit(f"too few kernels get a safe fix: {dict(counts)}")
    print(", ".join(f"{name} {count}" for name, count in sorted(counts.items())))
    return 1 if counts["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
