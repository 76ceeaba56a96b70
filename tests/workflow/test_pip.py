"""The git install, the wheel, and the hooks that pre-commit builds. All share one build from scratch."""

import os
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from installed import assert_guards_commits, assert_lints_alone, cache_entry, install_hook, try_commit
from scratch import BUILD, Scratch, program, snapshot


@dataclass
class GitInstall:
    source: Scratch
    venv: Path
    work: Path  # pip's clone and its build folder.
    variables: dict[str, str]  # With these, a later pip builds that clone again, and so has nothing to compile.


@pytest.fixture(scope="module")
def installed() -> Iterator[GitInstall]:
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        source, venv, work = snapshot(folder / "source"), folder / "venv", folder / "work"
        work.mkdir()
        variables = {
            "LLVM_ROOT": str(Path(cache_entry(BUILD, "LLVM_DIR")).parents[2]),
            "SKBUILD_BUILD_DIR": str(work / "build"),
            "CCACHE_DIR": str(work / "ccache"),
            "PATH": os.environ["PATH"],
            "CUDALINT_PACKAGE": "none",
        }
        source.check(sys.executable, "-m", "venv", venv)
        url = f"git+file://{source.root}"
        source.check(venv / "bin/pip", "install", "--no-clean", url, TMPDIR=str(work), **variables)
        variables["SKBUILD_CMAKE_SOURCE_DIR"] = cache_entry(work / "build", "CMAKE_HOME_DIRECTORY")
        yield GitInstall(source, venv, work, variables)


def test_git_install_lints_alone(installed: GitInstall, tree: Scratch) -> None:
    assert_lints_alone(installed.venv / "bin/cudalint", tree, installed.work, installed.source.root)


def test_wheel_lints_alone(installed: GitInstall, tree: Scratch, tmp_path: Path) -> None:
    installed.source.check(installed.venv / "bin/pip", "wheel", ".", "-w", tmp_path, **installed.variables)
    (wheel,) = tmp_path.glob("cudalint-*-py3-none-linux_*.whl")
    assert wheel.stat().st_size < 60 << 20
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith((".pyc", ".a", ".cpp"))]
    tree.check(sys.executable, "-m", "venv", tmp_path / "venv")
    tree.check(tmp_path / "venv/bin/pip", "install", "--no-index", wheel)
    assert tree.check(tmp_path / "venv/bin/cudalint", "--version") == f"cudalint {wheel.name.split('-')[1]}\n"
    assert_lints_alone(tmp_path / "venv/bin/cudalint", tree, installed.work, installed.source.root)


def test_hook_that_pre_commit_installs(installed: GitInstall, tree: Scratch) -> None:
    tree.environment.update(installed.variables)
    assert tree.run("sh", "-c", f"command -v cudalint | grep -F '{BUILD}'").returncode != 0
    install_hook(tree, installed.source, "cudalint")
    assert_guards_commits(tree)


def test_fixing_hook(installed: GitInstall, tree: Scratch) -> None:
    tree.environment.update(installed.variables)
    install_hook(tree, installed.source, "cudalint-fix")
    tree.write("a.cu", program())
    committed, output = try_commit(tree)
    assert not committed and "files were modified by this hook" in output
    assert tree.read("a.cu") != program()
    assert try_commit(tree)[0]
