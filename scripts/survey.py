#!/usr/bin/env python3
"""Run cudalint on each source tree in a folder: print a coverage table, and compare two builds' findings."""

import argparse
import json
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Report = dict[str, Any]
FIXABLE = ("bank-conflict", "single-thread-fill", "single-use-shared")


def lint(command: str, tree: Path) -> Report:
    words = shlex.split(command)
    program = str(Path(words[0]).resolve()) if "/" in words[0] else words[0]
    run = subprocess.run([program, *words[1:], "--format", "json"], cwd=tree, capture_output=True, text=True)
    if not run.stdout:
        sys.exit(f"{tree.name}: {run.stderr.strip()}")
    report: Report = json.loads(run.stdout)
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


def findings(tree: Path, report: Report) -> set[str]:
    return {
        f"{tree.name}/{each['file']}:{each['line']}: {each['severity']}: {each['message']} [{each['check']}]"
        for each in report["findings"]
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one folder for each tree")
    parser.add_argument("--command", default="build/bin/cudalint", help="the linter, with any options")
    parser.add_argument("--against", metavar="COMMAND", help="another build, to list the findings that differ")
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
    ours: set[str] = set()
    for tree in trees:
        report = lint(options.command, tree)
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            (options.save / f"{tree.name}.json").write_text(json.dumps(report, indent=1))
        total += counts(report)
        ours |= findings(tree, report)
        print(row(tree.name, counts(report)), flush=True)
    print(row("All", total))

    theirs = (
        {each for tree in trees for each in findings(tree, lint(options.against, tree))} if options.against else ours
    )
    for each in sorted(ours ^ theirs):
        print("+" if each in ours else "-", each)
    return 1 if ours != theirs else 0


if __name__ == "__main__":
    sys.exit(main())
