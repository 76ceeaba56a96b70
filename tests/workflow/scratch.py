"""A temporary repository in which a test saves files and runs the real cudalint."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["CUDALINT_BUILD"])

Result = subprocess.CompletedProcess[str]

# Each is markup or a command to one of the programs that read a report.
ODD_NAMES = [
    "::error::x.cu",
    "##[error]x.cu",
    "two\n::warning::lines.cu",
    "a`b``c|d\\|e.cu",
    "<img src=x onerror=alert(1)>\"'&amp;.cu",
    "50%0A,b:c #?é😀.cu",
    "\x1b[31mred.cu",
    "[link](x) @name.cu",
]
ODD_COMMENT = "/* </script></pre><script>alert(1)</script> ``` ::error::x ##[error]y \x1b[2J é😀 */"


def kernel(name: str = "flip", width: str = "32", before: str = "", after: str = "") -> str:
    """A transpose, whose read on line 5 has a 32-way conflict while its rows are 32 wide."""
    return f"""__global__ void {name}(const float *in, float *out) {{
  __shared__ float tile[32][{width}];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  {before}out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];{after}
}}
"""


def launch(name: str = "flip", block: str = "32, 32") -> str:
    return f"void run_{name}(float *in, float *out) {{ {name}<<<1, dim3({block})>>>(in, out); }}\n"


def program(name: str = "flip", width: str = "32", before: str = "", after: str = "") -> str:
    return kernel(name, width, before, after) + launch(name)


RACE = """__global__ void race(float *out) {
  __shared__ float cells[64];
  cells[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = cells[63 - threadIdx.x];
}
void run_race(float *out) { race<<<1, 64>>>(out); }
"""

VERDICT = {
    "verdict": "confirmed",
    "before_us": 300.0,
    "after_us": 200.0,
    "speedup": 1.5,
    "speedup_interval": [1.45, 1.55],
    "samples": 40,
    "launch": "grid 1, block 32x32",
    "cache": "a cold cache",
    "gpu": "a <b>test</b> GPU",
}


class Scratch:
    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir(exist_ok=True)
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "GITHUB_"))},
            "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
            "CUDALINT_CACHE_DIR": str(BUILD / "test-cache"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            **{f"GIT_{who}_NAME": "test" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "test@example.com" for who in ("AUTHOR", "COMMITTER")},
        }
        self.check("git", "init", "-q", "-b", "main")

    def write(self, name: str, text: str | bytes) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def run(self, *command: str | Path, folder: str = "", **variables: str) -> Result:
        environment = {**self.environment, **variables}
        return subprocess.run(command, cwd=self.root / folder, env=environment, capture_output=True, text=True)

    def check(self, *command: str | Path, **variables: str) -> str:
        result = self.run(*command, **variables)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def commit(self) -> None:
        self.check("git", "add", "-A")
        self.check("git", "commit", "-q", "-m", "change")

    def lint(self, *arguments: str, folder: str = "", **variables: str) -> Result:
        """Uses the built-in headers, so that no toolkit is needed."""
        return self.run("cudalint", "--cuda-path=none", *arguments, folder=folder, **variables)

    def report(self, *arguments: str, folder: str = "") -> Any:
        result = self.lint("--format=json", *arguments, folder=folder)
        assert result.returncode < 2, result.stderr
        return json.loads(result.stdout)

    def findings(self, *arguments: str, folder: str = "") -> list[str]:
        return [f"{f['file']}:{f['line']} {f['check']}" for f in self.report(*arguments, folder=folder)["findings"]]

    def with_verdicts(self, verdicts: list[Any], *arguments: str) -> Result:
        """Reports on the tree as if a GPU had given its findings these verdicts, by way of a shard's report."""
        report = self.report("--shard=1/1")
        for finding, verdict in zip(report["findings"], verdicts, strict=True):
            finding["validation"] = verdict
        self.write("shard.json", json.dumps(report))
        return self.run("cudalint", "merge", "shard.json", *arguments)


def refusal(result: Result) -> str:
    """The one line with which cudalint refused its input."""
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    (line,) = result.stderr.splitlines()
    assert line.startswith("cudalint: error: ")
    return line.removeprefix("cudalint: error: ")


def snapshot(folder: Path) -> Scratch:
    """A repository that holds the working tree as it is, committed or not."""
    listing = ["git", "-C", str(ROOT), "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    copy = Scratch(folder)
    copy.commit()
    return copy


@pytest.fixture
def tree(tmp_path: Path) -> Scratch:
    return Scratch(tmp_path.resolve() / "tree")


@pytest.fixture
def odd_tree(tree: Scratch) -> Scratch:
    """A conflict and a skipped kernel in a file of each odd name."""
    for index, name in enumerate(ODD_NAMES):
        tree.write(name, program(f"k{index}", before=ODD_COMMENT) + "#if 0\n__global__ void off() {}\n#endif\n")
    return tree
