""".cudalint.yaml, and how the command line overrides it."""

import re

import pytest
from scratch import RACE, ROOT, Scratch, kernel, launch, program, refusal

CONFLICT = ["a.cu:5 bank-conflict"]


def test_nearest_file_applies(tree: Scratch) -> None:
    tree.write(".cudalint.yaml", "checks: [-bank-conflict]\n")
    tree.write("deep/er/a.cu", program())
    tree.write("own/.cudalint.yaml", "")
    tree.write("own/b.cu", program("other"))
    assert tree.findings() == ["own/b.cu:5 bank-conflict"]
    assert tree.findings(folder="deep") == []
    assert len(tree.findings("--config=none")) == 2
    assert tree.findings("--config=.cudalint.yaml") == []


def test_command_line_wins(tree: Scratch) -> None:
    tree.write("a.cu", program(width="WIDTH") + RACE)
    tree.write(".cudalint.yaml", "checks: -shared-race\nflags: -DWIDTH=32\nfail-on: never\n")
    assert tree.findings() == CONFLICT
    assert tree.findings("--checks=-bank-conflict") == []
    assert tree.findings("--checks=shared-race") == ["a.cu:11 shared-race"]
    assert tree.findings("-DWIDTH=33") == []
    assert (tree.lint().returncode, tree.lint("--fail-on=warning").returncode) == (0, 1)


def test_include_folders_start_from_the_file(tree: Scratch) -> None:
    tree.write("src/a.cu", "#include <width.h>\n" + program(width="kWidth"))
    tree.write("one/width.h", "constexpr int kWidth = 48;\n")
    tree.write("two/width.h", "constexpr int kWidth = 40;\n")
    tree.write(".cudalint.yaml", "flags: [-I, two]\n")
    assert tree.report(folder="src")["findings"][0]["ways"] == 8
    assert tree.report("-Ione")["findings"][0]["ways"] == 16


def test_severities_and_thresholds(tree: Scratch) -> None:
    tree.write("a.cu", program() + program("mild", "34") + program("middle", "36"))
    for config, expected in [
        ("", ["warning", "note", "warning"]),
        ("severity: {bank-conflict: error}", ["error", "note", "error"]),
        ("severity: {bank-conflict: note}", ["note", "note", "note"]),
        ("thresholds: {conflict-ways: 8}", ["warning", "note", "note"]),
    ]:
        tree.write(".cudalint.yaml", config)
        assert [each["severity"] for each in tree.report()["findings"]] == expected, config


def test_excludes_hold_for_named_files_and_headers(tree: Scratch) -> None:
    tree.write(".cudalint.yaml", "exclude: [./vendor, '*.gen.cu', '!keep.gen.cu']\n")
    tree.write("vendor/.cudalint.yaml", "not: [even valid")
    tree.write("vendor/k.cuh", kernel("theirs"))
    tree.write("a.cu", '#include "vendor/k.cuh"\n' + launch("theirs"))
    tree.write("x.gen.cu", program("generated"))
    tree.write("keep.gen.cu", program("kept"))
    assert [each["name"] for each in tree.report()["kernels"]] == ["kept"]
    assert tree.findings() == ["keep.gen.cu:5 bank-conflict"]
    assert tree.findings("x.gen.cu", "vendor/k.cuh") == []


def test_overrides_go_by_the_file_of_the_finding(tree: Scratch) -> None:
    tree.write(".cudalint.yaml", "checks: [shared-race]\noverrides:\n  - paths: [hot/]\n    checks: [all]\n")
    tree.write("hot/k.cuh", kernel("hot"))
    tree.write("a.cu", '#include "hot/k.cuh"\n' + launch("hot") + program())
    assert tree.findings() == ["hot/k.cuh:5 bank-conflict"]


def test_launch_shapes(tree: Scratch) -> None:
    tree.write("a.cu", kernel())
    for config, arguments, shape in [
        ("kernels:\n  flip: {block: [32, 4]}", [], "32x4"),
        ("kernels:\n  flip:\n    blocks: [[32, 2]]", [], "32x2"),
        ("block: [32, 16]", [], "32x16"),
        ("block: [32, 16]", ["--block=32,8"], "32x8"),
    ]:
        tree.write(".cudalint.yaml", config)
        (finding,) = tree.report("--checks=bank-conflict", *arguments)["findings"]
        assert f"(block {shape})" in finding["notes"][0]["message"]


def test_architecture_and_strictness(tree: Scratch) -> None:
    tree.write("a.cu", "#if __CUDA_ARCH__ == 800\n" + program() + "#endif\n")
    tree.write(".cudalint.yaml", "arch: sm_80\nstrict: true\n")
    assert tree.findings() == ["a.cu:6 bank-conflict"]
    assert tree.lint("--arch=sm_90").returncode == 1
    assert tree.lint("--arch=sm_90", "--strict=false").returncode == 0


@pytest.mark.parametrize(
    "text", ["\ufeff# é\r\n---\r\nchecks:\r\n  - -bank-conflict\r\n", '{"checks": "-bank-conflict"}']
)
def test_files_as_editors_save_them(tree: Scratch, text: str) -> None:
    tree.write("a.cu", program())
    tree.write(".cudalint.yaml", text)
    assert tree.findings() == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("strict: no\nexlude: [a]", "2: unknown key 'exlude'; the nearest is 'exclude'"),
        ("thresholds:\n\n  conflict_ways: 8", "3: unknown key 'conflict_ways'; the nearest is 'conflict-ways'"),
        ("overrides:\n  - path: [a]", "2: unknown key 'path'; the nearest is 'paths'"),
        ("overrides:\n  - checks: all", "2: an override needs `paths`"),
        ("checks:\n  - all\n  - bank-conflicts", "3: unknown check 'bank-conflicts'; the nearest is 'bank-conflict'"),
        ("severity: {shared-race: off}", "1: 'off' is not a severity"),
        ("thresholds: {sector-ratio: 1.5}", "1: 'sector-ratio' needs a whole number"),
        ("block: [64, 64]", "1: 'block' needs a shape"),
        ("arch: hopper", "1: 'arch' needs a GPU architecture"),
        ("fail-on: always", "1: 'always' is not a value of fail-on"),
        ("exclude:\n  - *.gen.cu", "2: aliases and tags are not supported; put quotes"),
        ("exclude: ['a[']", "1: 'a[' is not a pattern"),
        ("strict: true\nstrict: false", "2: 'strict' is given twice"),
        ("strict: true\n---\nblock: 32", "3: a second document"),
        ("new-key: 1\nversion: 2", "2: version 2 needs a newer cudalint"),
        ("checks: [all\nblock: 32", "not valid YAML"),
        ("just words", "1: expected lines of the form `key: value`"),
        ("checks: " + "[" * 5000, "too deep"),
        ("checks: all".encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_mistakes_get_one_line(tree: Scratch, text: str | bytes, message: str) -> None:
    tree.write("sub/a.cu", program())
    tree.write("sub/.cudalint.yaml", text)
    line = refusal(tree.lint())
    assert "sub/.cudalint.yaml" in line and message in line


def test_the_manuals_example_is_valid(tree: Scratch) -> None:
    example = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/configuration.md").read_text(), re.S)[0]
    tree.write(".cudalint.yaml", example)
    tree.write("a.cu", program())
    assert [each["severity"] for each in tree.report("--baseline=none")["findings"]] == ["error"]
