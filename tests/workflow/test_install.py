"""The tarball, `cmake --install`, the CMake function, and the hook for an installed cudalint."""

import shutil
from pathlib import Path

import pytest
from installed import assert_guards_commits, assert_lints_alone, cache_entry, install_hook, try_commit
from scratch import BUILD, ROOT, Scratch, program, snapshot

CMAKE = cache_entry(BUILD, "CMAKE_COMMAND")


def test_tarball_lints_alone_wherever_it_is_unpacked(tree: Scratch, tmp_path: Path) -> None:
    tree.check(cache_entry(BUILD, "CMAKE_CPACK_COMMAND"), "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path / "p")
    (tarball,) = (tmp_path / "p").glob("cudalint-*.tar.gz")
    place = tmp_path / "any folder"
    place.mkdir()
    tree.check("tar", "-xzf", tarball, "-C", place, "--strip-components=1")
    assert not [path for path in place.rglob("*") if path.is_symlink()]
    assert not [name for name in ("altivec.h", "opencl-c.h", "riscv_vector.h") if list(place.rglob(name))]
    libraries = tree.check("ldd", place / "bin/cudalint")
    assert not [name for name in ("LLVM", "clang", "cuda", "stdc++") if f"lib{name}" in libraries]
    (tmp_path / "link").symlink_to(place / "bin/cudalint")
    assert_lints_alone(tmp_path / "link", tree, tmp_path / "p")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("prefix")
    Scratch(tmp_path_factory.mktemp("work")).check(CMAKE, "--install", BUILD, "--strip", "--prefix", folder)
    return folder


def test_cmake_install_lints_alone(prefix: Path, tree: Scratch) -> None:
    assert_lints_alone(prefix / "bin/cudalint", tree)


def configure(tree: Scratch, prefix: Path, languages: str, body: str) -> None:
    head = f"cmake_minimum_required(VERSION 3.20)\nproject(app {languages})\nfind_package(cudalint 0.1 REQUIRED)\n"
    tree.write("CMakeLists.txt", head + body)
    tree.check(CMAKE, "-B", "out", PATH=f"{prefix}/bin:{tree.environment['PATH']}")


def test_cmake_function_lints_paths(prefix: Path, tree: Scratch) -> None:
    tree.write("my src/a.cu", program())
    configure(tree, prefix, "NONE", 'cudalint_add_target(lint PATHS "my src" OPTIONS --cuda-path none)\n')
    tree.check(CMAKE, "--build", "out")
    result = tree.run(CMAKE, "--build", "out", "--target", "lint")
    assert result.returncode != 0 and "my src/a.cu:5:" in result.stdout
    tree.write("my src/a.cu", program(width="33"))
    tree.check(CMAKE, "--build", "out", "--target", "lint")


@pytest.mark.skipif(not shutil.which("nvcc"), reason="CMake needs nvcc for a CUDA target")
def test_cmake_function_uses_the_flags_of_targets(prefix: Path, tree: Scratch) -> None:
    tree.write("a.cu", program(width="WIDTH"))
    tree.write("other.cu", program("other"))
    body = "add_library(app a.cu)\ntarget_compile_definitions(app PRIVATE WIDTH=48)\n"
    configure(tree, prefix, "CUDA", body + "cudalint_add_target(lint TARGETS app OPTIONS --cuda-path none)\n")
    result = tree.run(CMAKE, "--build", "out", "--target", "lint")
    assert result.returncode != 0 and "16-way bank conflict" in result.stdout and "other.cu" not in result.stdout


def test_hook_for_an_installed_cudalint(tree: Scratch, tmp_path: Path) -> None:
    tree.check("pre-commit", "validate-manifest", ROOT / ".pre-commit-hooks.yaml", PRE_COMMIT_HOME=str(tmp_path / "h"))
    install_hook(tree, snapshot(tmp_path / "source"), "cudalint-system")
    assert_guards_commits(tree)


def test_hook_with_since_lets_old_findings_pass(tree: Scratch, tmp_path: Path) -> None:
    tree.write("a.cu", program("old"))
    tree.commit()
    install_hook(tree, snapshot(tmp_path / "source"), "cudalint-system\n        args: [--since=HEAD]")
    tree.write("a.cu", program("old") + program("fresh", "33"))
    assert try_commit(tree)[0]
    tree.write("a.cu", program("old") + program("fresh"))
    committed, output = try_commit(tree)
    assert not committed and "a.cu:12:" in output and "a.cu:5:" not in output
