"""GitHub's annotations, GitLab's Code Quality, Markdown, and several formats from one run."""

import hashlib
import html
import json
import re
from urllib.parse import unquote

import cmarkgfm  # type: ignore[import-untyped]
from cmarkgfm.cmark import Options  # type: ignore[import-untyped]
from scratch import ODD_NAMES, RACE, VERDICT, Scratch, program, refusal


def annotations(text: str) -> list[tuple[str, dict[str, str], str]]:
    """Reads workflow commands as the runner does. Every line must be one."""
    found = []
    for line in text.split("\n")[:-1]:
        match = re.fullmatch(r"::(error|warning|notice) (.*?)::(.*)", line)
        assert match, line
        properties = {key: unquote(value) for key, value in (each.split("=", 1) for each in match[2].split(","))}
        found.append((match[1], properties, unquote(match[3])))
    return found


def render(markdown: str) -> str:
    """With raw HTML let through, so that any that a report leaks would show."""
    return str(cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE))


def test_annotations_come_worst_first_with_paths_from_the_root(tree: Scratch) -> None:
    tree.write("src/a.cu", program("mild", "34") + program("middle", "36") + program() + RACE)
    found = annotations(tree.lint("--format=github", folder="src").stdout)
    assert [(level, each["file"], each["line"]) for level, each, _ in found] == [
        ("error", "src/a.cu", "25"),
        ("warning", "src/a.cu", "19"),
        ("warning", "src/a.cu", "12"),
        ("notice", "src/a.cu", "5"),
    ]
    assert found[1][2].startswith("32-way bank conflict reading 'tile'\nnote: ")


def test_odd_names_start_no_command(odd_tree: Scratch) -> None:
    result = odd_tree.lint("--format=github")
    visible = [name.replace("\x1b", "\\x1B") for name in ODD_NAMES]
    assert sorted(each["file"] for _, each, _ in annotations(result.stdout)) == sorted(visible)
    assert "\x1b" not in result.stdout
    for log in (result.stderr, odd_tree.lint().stdout):
        assert "error" in log and not re.search(r"^\s*::|##\[|\x1b", log, re.M)


def test_summary_lists_all_and_a_comment_fits_its_limit(tree: Scratch) -> None:
    tree.write("a.cu", "".join(program(f"k{index}") for index in range(150)))
    tree.write("../summary", "earlier\n")
    comment = tree.lint("--format=markdown", "--format=github=out", GITHUB_STEP_SUMMARY="../summary").stdout
    summary = tree.read("../summary")
    assert summary.startswith("earlier\n") and render(summary).count("<tr>") == 151
    assert summary.count("</details>") == 150
    assert len(comment.encode()) <= 65536 and "150 of 150 findings are listed" in comment


def test_markdown_shows_odd_text_as_text(odd_tree: Scratch) -> None:
    page = render(odd_tree.lint("--format=markdown").stdout)
    own = {"h2", "p", "table", "thead", "tbody", "tr", "th", "td", "code", "pre", "details", "summary"}
    assert set(re.findall(r"<(\w+)", page)) == own
    places = [html.unescape(each) for each in re.findall(r"<td><code>(.*?):5:\d+</code></td>", page)]
    assert len(places) == len(ODD_NAMES) and {ODD_NAMES[3], ODD_NAMES[4], ODD_NAMES[7]} < set(places)
    assert page.count("<details") == len(ODD_NAMES) + 1


def test_markdown_diff_applies(tree: Scratch) -> None:
    tree.write("src/a.cu", program())
    (patch,) = re.findall(r"```diff\n(.*?)```", tree.lint("--format=markdown", folder="src").stdout, re.S)
    tree.write("../patch", patch)
    tree.check("git", "apply", "../patch")
    assert tree.findings() == []


def test_verdicts_show_in_every_format_and_set_the_order(tree: Scratch) -> None:
    tree.write("a.cu", program() + program("middle", "36"))
    verdicts = [VERDICT | {"verdict": "no-gain", "speedup": 1.0}, VERDICT]
    for name in ("text", "sarif", "github", "gitlab", "markdown", "html"):
        output = tree.with_verdicts(verdicts, f"--format={name}").stdout
        assert "confirmed: 1.50x (1.450 to 1.550)" in output and "no-gain" in output, name
    table = tree.with_verdicts(verdicts, "--format=markdown").stdout
    assert re.search(r"^\| 1 \|.* 4-way .*\| confirmed, 1.50× \(1.450 to 1.550\) \|$", table, re.M)


def test_gitlab_fingerprints_are_unique_and_stable(tree: Scratch) -> None:
    lines = program().splitlines(keepends=True)
    twice = "".join(lines[:5] + ["  __syncthreads();\n"] + lines[4:])
    reports = []
    for head in ("", "// Moved.\n"):
        tree.write("src/a.cu", head + twice)
        reports.append(json.loads(tree.lint("--format=gitlab", "--checks=bank-conflict", folder="src").stdout))
    # GitLab compares these with those of earlier releases.
    identity = "src/a.cu\0bank-conflict\0flip\0" + "".join(lines[4].split()) + "\0"
    expected = [hashlib.sha256(f"{identity}{index}".encode()).hexdigest()[:32] for index in range(2)]
    assert [[each.pop("fingerprint") for each in report] for report in reports] == [expected, expected]
    assert reports[0][0] == {
        "check_name": "bank-conflict",
        "description": "32-way bank conflict reading 'tile'",
        "severity": "major",
        "location": {"path": "src/a.cu", "lines": {"begin": 5}},
    }


def test_gitlab_keeps_odd_names(odd_tree: Scratch) -> None:
    issues = json.loads(odd_tree.lint("--format=gitlab").stdout)
    assert sorted(each["location"]["path"] for each in issues) == sorted(ODD_NAMES)


def test_one_run_writes_several_formats(tree: Scratch) -> None:
    tree.write("a.cu", program())
    assert tree.lint("--format=sarif=a.sarif", "--format=html=a=b.html").stdout == tree.lint().stdout
    assert tree.lint("--format=gitlab", "-o", "a.json", "--format=markdown", "-o", "a.md").stdout == ""
    for name, file in [("sarif", "a.sarif"), ("html", "a=b.html"), ("gitlab", "a.json"), ("markdown", "a.md")]:
        assert tree.read(file) == tree.lint(f"--format={name}").stdout
    assert tree.lint("--diff", "--format=html=diff.html").stdout.startswith("--- a/a.cu")
    assert tree.read("diff.html") == tree.read("a=b.html")
    assert "two reports would go to" in refusal(tree.lint("--format=json=x", "--format=html=./x"))
    assert "use one of text, json, sarif" in refusal(tree.lint("--format=xml"))
    assert "cannot write" in refusal(tree.lint("--format=html", "-o", "no/such/folder"))
