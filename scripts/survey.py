#!/usr/bin/env python3
"""Run cudalint on each source tree in a folder: print a coverage table, and compare two builds.

With --against, it compares all that the two builds say: the exit status, the summary, the whole JSON and text
reports, the patch of the safe fixes and the patch of all fixes. It prints the differences, and then exits with 1.
"""

import argparse
import difflib
import json
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Report = dict[str, Any]
FIXABLE = ("bank-conflict", "single-thread-fill", "single-use-shared")
# The options that make cudalint print each of the things that are compared.
VIEWS = {
    "report.json": ["--format", "json"],
    "report.txt": [],
    "safe.patch": ["--diff"],
    "all.patch": ["--diff", "--unsafe-fixes"],
}


def run(command: str, tree: Path, options: list[str]) -> subprocess.CompletedProcess[str]:
    words = shlex.split(command)
    program = str(Path(words[0]).resolve()) if "/" in words[0] else words[0]
    return subprocess.run([program, *words[1:], *options], cwd=tree, capture_output=True, text=True, errors="replace")


def lint(command: str, tree: Path) -> Report:
    result = run(command, tree, VIEWS["report.json"])
    if not result.stdout:
        sys.exit(f"{tree.name}: {result.stderr.strip()}")
    report: Report = json.loads(result.stdout)
    return report


def counts(report: Report) -> Counter[str]:
    found = Counter(kernel["status"] for kernel in report["kernels"])
    found.update(finding["severity"] for finding in report["findings"])
    fixable = [each for each in report["findings"] if each["check"] in FIXABLE and each["severity"] == "warning"]
    found.update(
        kernels=len(report["kernels"]),
        failed=len(report["errors"]),
        fixable=len(fixable),
        fixed=sum("fix" in each for each in fixable),
    )
    return found


def row(name: str, found: Counter[str]) -> str:
    covered = 100 * (found["analysed"] + found["partial"]) / max(found["kernels"], 1)
    cells = [name, *(found[key] for key in ("kernels", "analysed", "partial", "skipped")), f"{covered:.1f}%"]
    cells += [
        *(found[key] for key in ("failed", "error", "warning", "note")),
        f"{found['fixed']} of {found['fixable']}",
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


def check_rows(kernels: list[Report]) -> Iterator[str]:
    """For each check that has a gap anywhere, the kernels in which it has none."""

    def share(check: str, among: list[Report]) -> str:
        checked = sum(all(gap["check"] != check for gap in kernel["unchecked"]) for kernel in among)
        return f"{checked} ({100 * checked / max(len(among), 1):.0f}%)"

    sharing = [kernel for kernel in kernels if kernel["uses_shared_memory"]]
    yield f"| Check | Of all {len(kernels)} kernels | Of the {len(sharing)} that use shared memory |"
    yield "| --- | ---: | ---: |"
    for check in sorted({gap["check"] for kernel in kernels for gap in kernel["unchecked"]}):
        yield f"| `{check}` | {share(check, kernels)} | {share(check, sharing)} |"


def differences(tree: Path, old_command: str, new_command: str) -> Iterator[str]:
    """The lines of a unified diff of all that the two builds say of the tree."""
    for name, options in VIEWS.items():
        old, new = (
            f"{result.stdout}{result.stderr}exit status {result.returncode}".splitlines()
            for result in (run(command, tree, options) for command in (old_command, new_command))
        )
        yield from difflib.unified_diff(old, new, f"old/{tree.name}/{name}", f"new/{tree.name}/{name}", lineterm="")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one folder for each tree")
    parser.add_argument("--command", default="build/bin/cudalint", help="the linter, with any options")
    parser.add_argument("--against", metavar="COMMAND", help="an older build, to compare reports and patches with")
    parser.add_argument("--save", type=Path, metavar="DIR", help="keep each tree's JSON report here")
    options = parser.parse_args()
    trees = sorted(path for path in options.folder.glob("*") if path.is_dir())
    if not trees:
        parser.error(f"no trees in {options.folder}")

    print(
        "| Tree | Kernels | Analysed | Partial | Skipped | Covered | Failed files | Errors | Warnings | Notes | Fixes |"
    )
    print("| --- |" + " ---: |" * 10)
    total: Counter[str] = Counter()
    kernels: list[Report] = []
    for tree in trees:
        report = lint(options.command, tree)
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            (options.save / f"{tree.name}.json").write_text(json.dumps(report, indent=1))
        total += counts(report)
        kernels += report["kernels"]
        print(row(tree.name, counts(report)), flush=True)
    print(row("All", total), "", *check_rows(kernels), sep="\n")

    if not options.against:
        return 0
    changed = [line for tree in trees for line in differences(tree, options.against, options.command)]
    print("", *changed or ["The two builds give the same reports and patches."], sep="\n")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
