"""The GitHub Action, the project's workflows, and the examples in the manual."""

import json
import re
import shutil
from pathlib import Path

import yaml
from scratch import ODD_NAMES, ROOT, Result, Scratch, program

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_step(tree: Scratch, step_id: str, inputs: dict[str, str], **variables: str) -> Result:
    """Runs a step of action.yml as the runner does."""
    (step,) = [each for each in ACTION["runs"]["steps"] if each.get("id") == step_id]
    values = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
    values = {"action_repository": "", "action_ref": "main"} | values
    for name, expression in step.get("env", {}).items():
        variables[name] = values[expression.removesuffix(" }}").rpartition(".")[2]]
    variables |= {f"GITHUB_{name}": f"{tree.root.parent}/{name}" for name in ("OUTPUT", "PATH", "STEP_SUMMARY")}
    variables |= {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(tree.root.parent)}
    variables.setdefault("GITHUB_SERVER_URL", "")
    tree.write(".cudalint.yaml", "cuda-path: none\n")
    return tree.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"], **variables)


def test_workflows_and_examples_pass_actionlint(tree: Scratch) -> None:
    texts = [path.read_text() for path in [*ROOT.glob(".github/workflows/*"), *ROOT.glob("docs/examples/github-*")]]
    for page in [*ROOT.glob("README.md"), ROOT / "docs/integrations.md"]:
        texts += [block for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S) if "runs-on" in block]
    assert len(texts) >= 6
    # As a local action, its inputs are checked too.
    shutil.copy(ROOT / "action.yml", tree.root)
    for index, text in enumerate(texts):
        tree.write(f".github/workflows/{index}.yml", re.sub(r"uses: \S+/cudalint@\S+", "uses: ./", text))
    tree.write(".github/actionlint.yaml", "self-hosted-runner:\n  labels: [gpu]\n")
    tree.check("actionlint")
    tree.write(".github/workflows/0.yml", tree.read(".github/workflows/0.yml") + "unknown: 1\n")
    assert tree.run("actionlint").returncode == 1


def test_action_and_gitlab_example_match_their_schemas(tree: Scratch) -> None:
    tree.check("check-jsonschema", "--builtin-schema", "vendor.github-actions", ROOT / "action.yml")
    example = ROOT / "docs/examples/gitlab-ci.yml"
    tree.check("check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", example)
    job = yaml.safe_load(example.read_text())["cudalint"]
    tree.write("a.cu", program())
    assert tree.run("sh", "-c", job["script"][0] + " --cuda-path none").returncode == 1
    assert len(json.loads(tree.read(job["artifacts"]["reports"]["codequality"]))) == 1
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_pull_request_gets_annotations_a_summary_and_a_status(tree: Scratch) -> None:
    tree.write("old.cu", program("old"))
    tree.commit()
    tree.write("new.cu", program())
    result = run_step(tree, "run", {"since": "main", "args": "--format=sarif=my report.sarif\n"})
    assert result.returncode == 1
    assert [line.split(",")[0] for line in result.stdout.splitlines()] == ["::warning file=new.cu"]
    assert "new.cu:5" in tree.read("../STEP_SUMMARY") and tree.read("../OUTPUT") == "status=1\n"
    assert len(json.loads(tree.read("my report.sarif"))["runs"][0]["results"]) == 1
    assert run_step(tree, "run", {"fail-on": "never"}).returncode == 0
    assert run_step(tree, "run", {"command": "other"}).returncode == 2


def test_odd_names_as_inputs_stay_names(tree: Scratch) -> None:
    names = [name for name in ODD_NAMES if "\n" not in name]
    names += ["--fix.cu", "@a.cu", "$(touch made).cu", "`touch made`;*.cu", " a b.cu"]
    for index, name in enumerate([*names, "unnamed.cu"]):
        tree.write(name, program(f"k{index}"))
    result = run_step(tree, "run", {"paths": "\r\n".join(names), "args": "--format=json=out.json"})
    assert result.returncode == 1, result.stderr
    assert sorted(each["file"] for each in json.loads(tree.read("out.json"))["findings"]) == sorted(names)
    assert run_step(tree, "run", {"since": "$(touch made)"}).returncode == 2
    assert not (tree.root / "made").exists()


def test_example_with_shards_merges(tree: Scratch) -> None:
    jobs = yaml.safe_load((ROOT / "docs/examples/github-shards.yml").read_text())["jobs"]
    tree.write("a.cu", program())
    tree.write("b.cu", program("other"))
    for index in jobs["shard"]["strategy"]["matrix"]["index"]:
        inputs = jobs["shard"]["steps"][1]["with"]
        arguments = inputs["args"].replace("${{ matrix.index }}", str(index))
        assert run_step(tree, "run", inputs | {"args": arguments}).returncode == 0
    merged = run_step(tree, "run", jobs["merge"]["steps"][2]["with"])
    assert (merged.returncode, merged.stdout) == (1, tree.lint("--format=github").stdout)


def test_a_build_is_asked_for_only_without_a_cudalint(tree: Scratch, tmp_path: Path) -> None:
    assert run_step(tree, "find", {}).returncode == 0
    assert not (tmp_path / "OUTPUT").exists()
    assert run_step(tree, "find", {}, PATH="/usr/bin:/bin").returncode == 0
    assert re.fullmatch(r"key=cudalint-\S+-[0-9a-f]{64}\n", tree.read("../OUTPUT"))
