"""--shard and merge: the merged report is that of a single run."""

import json
import shutil
from pathlib import Path

import pytest
from scratch import RACE, ROOT, VERDICT, Scratch, kernel, launch, program, refusal

FORMATS = ["text", "json", "sarif", "github", "gitlab", "markdown", "html"]


@pytest.fixture
def project(tree: Scratch) -> Scratch:
    """Files that share a header's kernel, launch one another's, and hide one."""
    tree.write("shared.cuh", "template <int N>\n" + kernel("shared", "N"))
    for name, width in [("one", 33), ("two", 48)]:
        tree.write(f"{name}.cu", '#include "shared.cuh"\n' + launch("shared").replace("<<<", f"<{width}><<<"))
    tree.write("far.cu", kernel("far"))
    tree.write("main.cu", "__global__ void far(const float *, float *);\n" + launch("far", "32, 4"))
    tree.write("race.cu", RACE + '#ifdef OFF\n#include "off.cuh"\n__global__ void hidden() {}\n#endif\n')
    tree.write("off.cuh", kernel("off"))
    tree.write("stale.cu", program("stale", "33", after=" // NOLINT(bank-conflict)"))
    return tree


def make_shards(tree: Scratch, count: int, *arguments: str) -> list[str]:
    names = [f"{tree.root.parent}/{index}.json" for index in range(1, count + 1)]
    for index, name in enumerate(names, 1):
        result = tree.run("cudalint", *arguments, f"--shard={index}/{count}", "--format=json", "-o", name)
        assert result.returncode < 2, result.stderr
    return names


@pytest.mark.parametrize("count", [1, 3, 9])
def test_merged_report_equals_a_single_run(project: Scratch, count: int) -> None:
    options = ["--cuda-path=none", "--report-unused-nolint"]
    shards = make_shards(project, count, *options, "--fail-on=never")
    assert len(project.findings(*options)) >= 4
    for name in FORMATS:
        whole = project.lint(*options, f"--format={name}")
        merged = project.run("cudalint", "merge", *reversed(shards), f"--format={name}")
        assert (merged.returncode, merged.stdout, merged.stderr) == (1, whole.stdout, whole.stderr)


def test_shards_split_the_work_and_merge_does_not_repeat_it(tree: Scratch, tmp_path: Path) -> None:
    for index in range(4):
        tree.write(f"{index}.cu", program(f"k{index}"))
    shards = make_shards(tree, 2, "--cuda-path=none")
    files = [[each["file"] for each in json.loads(Path(name).read_text())["findings"]] for name in shards]
    assert files == [["0.cu", "2.cu"], ["1.cu", "3.cu"]]
    assert tree.run("cudalint", "merge", *shards, CUDALINT_CACHE_DIR=str(tmp_path / "cache")).returncode == 1
    assert not list(tmp_path.glob("cache/*"))


def test_merge_in_another_checkout_with_since(project: Scratch, tmp_path: Path) -> None:
    project.commit()
    project.write("two.cu", project.read("two.cu").replace("48", "64"))
    shards = make_shards(project, 2, "--cuda-path=none", "--since=HEAD")
    whole = project.lint("--since=HEAD", "--format=json").stdout
    assert [each["file"] for each in json.loads(whole)["findings"]] == ["shared.cuh"]
    moved = Scratch(project.root.rename(tmp_path.resolve() / "elsewhere"))
    assert moved.run("cudalint", "merge", *shards, "--format=json").stdout == whole


def test_merge_keeps_verdicts(tree: Scratch) -> None:
    tree.write("a.cu", program())
    assert json.loads(tree.with_verdicts([VERDICT], "--format=json").stdout)["findings"][0]["validation"] == VERDICT


@pytest.mark.skipif(not shutil.which("nvcc"), reason="validation needs nvcc")
def test_merged_validation_equals_a_single_run(project: Scratch) -> None:
    command = ["validate", "--compile-only", "--report-unused-nolint"]
    whole = project.run("cudalint", *command, "--format=json")
    findings = json.loads(whole.stdout)["findings"]
    assert sum("validation" in each for each in findings) >= 2
    shards = make_shards(project, 2, *command)
    parts = [json.loads(Path(name).read_text())["findings"] for name in shards]
    assert all(parts) and len(parts[0] + parts[1]) == len(findings)
    merged = project.run("cudalint", "merge", *shards, "--format=json")
    assert (merged.returncode, merged.stdout) == (whole.returncode, whole.stdout)


def test_merge_refuses_what_is_not_one_whole_run(project: Scratch) -> None:
    one, two = make_shards(project, 2, "--cuda-path=none")

    def merge(*arguments: str) -> str:
        return refusal(project.run("cudalint", "merge", *arguments))

    assert "shard 2/2 is missing" in merge(one)
    assert "repeats shard 1" in merge(one, one, two)
    assert "--checks is not an option" in merge(one, two, "--checks=all")
    project.lint("--format=json", "-o", "../whole.json")
    assert "not a shard's report" in merge("../whole.json")
    project.lint("--format=json", "-o", "../other.json", "--shard=2/2", "--checks=shared-race")
    assert "another command" in merge(one, "../other.json")
    for key, value, message in [("program", "0", "another build"), ("results", {"a.cu": "AAAA"}, "damaged")]:
        report = json.loads(Path(two).read_text())
        report["shard"][key] = value
        project.write("../edited.json", json.dumps(report))
        assert message in merge(one, "../edited.json")
    project.write("far.cu", kernel("far", "33"))
    assert "other sources" in merge(one, two)


@pytest.mark.parametrize("value", ["0/2", "3/2", "1", "a/b", ""])
def test_bad_shard(tree: Scratch, value: str) -> None:
    assert "from 1 to N" in refusal(tree.lint("--shard", value))


SBATCH = """#!/usr/bin/env bash
while [[ $1 == -* ]]; do [[ $1 != --array=* ]] || last=${1##*-}; shift; done
job=$(cat "$1")
for index in $(seq "$last"); do SLURM_ARRAY_TASK_ID=$index bash -c "$job" job "${@:2}" >&2 || exit; done
"""


def test_slurm_example_with_an_sbatch_that_runs_the_array_here(project: Scratch, tmp_path: Path) -> None:
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    path = f"{tmp_path}:{project.environment['PATH']}"
    result = project.run(ROOT / "docs/examples/slurm.sh", "--cuda-path=none", PATH=path)
    assert (result.returncode, result.stdout) == (1, project.lint().stdout)
    assert project.read("cudalint.html") == project.lint("--format=html").stdout
