"""NOLINT comments, baselines and --since: the ways to report only what is new."""

import pytest
from scratch import Scratch, kernel, launch, program, refusal


@pytest.mark.parametrize(
    ("before", "after", "is_hidden"),
    [
        ("", " // NOLINT", True),
        ("", " // NOLINT(bank-conflict): measured, no gain", True),
        ("", " /* NOLINT(other-tool, bank-*) */", True),
        ("// NOLINTNEXTLINE(bank-conflict)\r\n", "", True),
        ("// NOLINTBEGIN(bank-conflict)\n// NOLINTBEGIN(x)\n// NOLINTEND(x)\n", "\n// NOLINTEND(bank-conflict)", True),
        ("", " // NOLINT(shared-race)", False),
        ("", " // NOLINT()", False),
        ("", " // NOLINTED", False),
        ("", " // NOLINTNEXTLINE", False),
        ("// NOLINT\n", "", False),
        ("// NOLINTNEXTLINE\n\n", "", False),
        ("// NOLINTBEGIN\n// NOLINTEND\n", "", False),
    ],
)
def test_nolint(tree: Scratch, before: str, after: str, is_hidden: bool) -> None:
    tree.write("a.cu", program(before=before, after=after))
    result = tree.lint()
    assert result.returncode == (0 if is_hidden else 1)
    assert ("not shown: 1 by NOLINT" in result.stderr) == is_hidden


def test_unclosed_block_is_an_error_and_hides_nothing(tree: Scratch) -> None:
    tree.write("a.cu", "// NOLINTBEGIN(bank-conflict)\n" + program())
    result = tree.lint()
    assert result.returncode == 2 and "[bank-conflict]" in result.stdout
    assert "a.cu: line 1: this NOLINTBEGIN has no NOLINTEND" in result.stderr


def test_unused_comments(tree: Scratch) -> None:
    tree.write("used.cu", program("a", after=" // NOLINT(bank-conflict)"))
    tree.write("stale.cu", program("b", "33", after=" // NOLINT(bank-conflict)"))
    tree.write("typo.cu", program("c", "33", after=" // NOLINT(bank-conflicts)"))
    tree.write("theirs.cu", program("d", "33", "// NOLINT\n", " // NOLINT(bugprone-branch-clone, unread-output)"))
    tree.write("skipped.cu", "#ifdef OFF\n" + program("e", after=" // NOLINT(bank-conflict)") + "#endif\n")
    assert tree.findings() == []
    assert tree.findings("--report-unused-nolint") == ["stale.cu:5 unused-nolint", "typo.cu:5 unused-nolint"]


def test_hidden_findings_are_not_fixed(tree: Scratch) -> None:
    text = program(after=" // NOLINT(bank-conflict)")
    tree.write("a.cu", text)
    tree.write("b.cu", program("other"))
    assert tree.lint("--fix").returncode == 0
    assert tree.read("a.cu") == text and tree.read("b.cu") != program("other")


def test_baseline_survives_moves_and_reports_the_new(tree: Scratch) -> None:
    tree.write("src/a.cu", program())
    assert tree.lint("--write-baseline=known.json").returncode == 0
    moved = "// Moved.\n\n" + program("fresh") + program(before="\t ", after=" // why")
    tree.write("src/a.cu", moved.replace("\n", "\r\n"))
    assert tree.findings("--baseline=known.json") == ["src/a.cu:7 bank-conflict"]
    assert tree.findings("--baseline=../known.json", folder="src") == ["a.cu:7 bank-conflict"]
    tree.write(".cudalint.yaml", "baseline: known.json\n")
    assert "not shown: 1 in the baseline" in tree.lint(folder="src").stderr
    assert len(tree.findings("--baseline=none")) == 2


def test_baseline_hides_neither_a_copy_nor_a_worse_conflict(tree: Scratch) -> None:
    tree.write("a.cu", program(width="40"))
    tree.lint("--write-baseline=known.json")
    for width, count in [("36", 0), ("40", 0), ("48", 1)]:
        tree.write("a.cu", program(width=width))
        assert len(tree.findings("--baseline=known.json")) == count
    lines = program(width="40").splitlines(keepends=True)
    tree.write("a.cu", "".join(lines[:5] + ["  __syncthreads();\n"] + lines[4:]))
    assert tree.findings("--baseline=known.json", "--checks=bank-conflict") == ["a.cu:7 bank-conflict"]


VERSION_1 = """{
  "cudalint_baseline": 1,
  "findings": [
    {"file":"a.cu","check":"bank-conflict","kernel":"flip","code":"CODE","ways":32}
  ]
}
""".replace("CODE", "out[threadIdx.y*32+threadIdx.x]=tile[threadIdx.x][threadIdx.y];")


def test_baseline_of_version_1_stays_readable(tree: Scratch) -> None:
    tree.write("a.cu", program())
    tree.lint("--write-baseline=known.json")
    assert tree.read("known.json") == VERSION_1.replace('"code"', '"buffer":"tile","code"')
    tree.write("known.json", "\ufeff" + VERSION_1.replace("\n", "\r\n"))
    assert tree.findings("--baseline=known.json") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VERSION_1.replace(": 1,", ": 2,"), "needs a newer cudalint"),
        (VERSION_1.replace('"check"', '"chek"'), "entry 1: missing value at finding.check"),
        ("<<<<<<< HEAD\n" + VERSION_1, "not valid JSON"),
        ('{"version": 1, "findings": []}', "is not a baseline"),
        (VERSION_1.encode("utf-16"), "save it as UTF-8"),
        (None, "cannot read"),
    ],
    ids=["newer", "entry", "conflict", "report", "utf-16", "missing"],
)
def test_bad_baseline(tree: Scratch, text: str | bytes | None, message: str) -> None:
    if text:
        tree.write("known.json", text)
    assert message in refusal(tree.lint("--baseline=known.json"))


def test_since_goes_by_kernel(tree: Scratch) -> None:
    tree.write("a.cu", program("old") + program("edited", "33") + program("touched"))
    tree.commit()
    assert tree.findings("--since=HEAD") == []
    tree.write("a.cu", "// Moved.\n" + program("old") + program("edited") + program("touched", "64"))
    assert tree.findings("--since=HEAD") == ["a.cu:13 bank-conflict", "a.cu:20 bank-conflict"]
    assert "not shown: 1 in unchanged kernels" in tree.lint("--since=HEAD").stderr


def test_since_sees_changes_outside_the_kernel(tree: Scratch) -> None:
    tree.write("width.h", "constexpr int kWidth = 33;\n")
    tree.write("a.cu", '#include "width.h"\n' + program(width="kWidth") + program("old"))
    tree.write("b.cu", kernel("far"))
    tree.write("main.cu", "__global__ void far(const float *, float *);\n" + launch("far", "1, 32"))
    tree.commit()
    tree.write("width.h", "constexpr int kWidth = 32;\n")
    assert tree.findings("--since=HEAD") == ["a.cu:6 bank-conflict"]
    tree.commit()
    tree.write("main.cu", "__global__ void far(const float *, float *);\n" + launch("far", "32, 32"))
    assert tree.findings("--since=HEAD") == ["b.cu:5 bank-conflict"]


def test_since_follows_renames_new_files_and_the_merge_base(tree: Scratch) -> None:
    tree.write("src/a.cu", program())
    tree.write("src/mended.cu", program("mended") + "// Other text.\n" * 40)
    tree.commit()
    tree.check("git", "branch", "topic")
    tree.write("src/mended.cu", program("mended", "33"))
    tree.commit()
    tree.check("git", "switch", "-q", "topic")
    tree.check("git", "mv", "src/a.cu", "src/é \n.cu")
    tree.write("src/added.cu", program("added"))
    tree.commit()
    tree.write("src/untracked.cu", program("untracked"))
    assert tree.findings("--since=main", folder="src") == ["added.cu:5 bank-conflict", "untracked.cu:5 bank-conflict"]


def test_since_names_what_is_wrong(tree: Scratch) -> None:
    tree.write("a.cu", program())
    tree.commit()
    assert "nowhere" in refusal(tree.lint("--since=nowhere"))
    assert "Not a valid" in refusal(tree.lint("--since=--all"))
    tree.check("git", "clone", "-q", "--depth=1", f"file://{tree.root}", "../shallow")
    assert "fetch-depth: 0" in refusal(tree.lint("--since=HEAD~1", folder="../shallow"))
    assert "needs a git repository" in refusal(tree.lint("--since=HEAD", folder=".."))
