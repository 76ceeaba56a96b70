"""The hook and the action take a built package, and then compile nothing."""

import os
import sys
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from installed import assert_guards_commits, cache_entry, install_hook, try_commit
from scratch import BUILD, ROOT, Scratch, program, snapshot
from test_action import run_step

NO_COMPILER = {"CMAKE_ARGS": "-DCMAKE_CXX_COMPILER=/nonexistent", "PATH": os.environ["PATH"]}
NO_CUDALINT = "/usr/bin:/bin"


@pytest.fixture(scope="module")
def tarball(tmp_path_factory: pytest.TempPathFactory) -> Path:
    work = Scratch(tmp_path_factory.mktemp("package"))
    work.check(cache_entry(BUILD, "CMAKE_CPACK_COMMAND"), "--config", BUILD / "CPackConfig.cmake")
    return next(work.root.glob("cudalint-*.tar.gz"))


@pytest.fixture(scope="module")
def tag(tarball: Path) -> str:
    return "v" + tarball.name.split("-")[1]


@pytest.fixture(scope="module")
def host(tarball: Path, tag: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """A code host on this machine, whose repository `cudalint` has a release and one commit after it."""
    served = tmp_path_factory.mktemp("served")
    source = snapshot(tmp_path_factory.mktemp("source"))
    source.check("git", "tag", "-a", "-m", "release", tag)
    source.write("later", "")
    source.commit()
    source.check("git", "clone", "-q", "--bare", ".", served / "cudalint")
    source.check("git", "-C", served / "cudalint", "update-server-info")
    downloads = served / "cudalint/releases/download" / tag
    downloads.mkdir(parents=True)
    (downloads / tarball.name).symlink_to(tarball)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_hook_takes_a_given_package_and_covers_python(tarball: Path, tree: Scratch, tmp_path: Path) -> None:
    tree.environment.update(NO_COMPILER, CUDALINT_PACKAGE=str(tarball))
    install_hook(tree, snapshot(tmp_path / "source"), "cudalint")
    assert_guards_commits(tree)
    tree.check("git", "reset", "--hard")
    tree.write("k.py", f"SOURCE = '''{program()}'''\n")
    committed, output = try_commit(tree)
    assert not committed and "k.py:5:" in output


def test_only_an_unchanged_release_is_downloaded(host: str, tag: str, tree: Scratch) -> None:
    def status() -> int:
        return tree.run("clone/scripts/unpack-package", "prefix").returncode

    tree.check("git", "clone", "-q", f"{host}/cudalint", "clone")
    assert status() == 3
    tree.check("git", "-C", "clone", "checkout", "-q", tag)
    assert status() == 0
    assert tree.check("prefix/bin/cudalint", "--version") == f"cudalint {tag[1:]}\n"
    tree.write("clone/README.md", "changed")
    assert status() == 3


def test_action_takes_the_package_of_its_release(host: str, tag: str, tree: Scratch, tmp_path: Path) -> None:
    tree.write("a.cu", program())
    where = {"action_repository": "cudalint", "action_ref": tag}
    assert run_step(tree, "find", where, GITHUB_SERVER_URL=host, PATH=NO_CUDALINT).returncode == 0
    assert not (tmp_path / "OUTPUT").exists()
    assert "::warning file=a.cu" in run_step(tree, "run", {}, PATH=NO_CUDALINT).stdout


def test_action_takes_a_given_wheel_and_refuses_a_broken_one(tarball: Path, tree: Scratch, tmp_path: Path) -> None:
    tree.check(sys.executable, "-m", "pip", "wheel", ROOT, "-w", "dist", CUDALINT_PACKAGE=str(tarball), **NO_COMPILER)
    (wheel,) = tree.root.glob("dist/*.whl")
    tree.write("broken.whl", "")
    assert run_step(tree, "find", {"package": "broken.whl"}).returncode != 0
    assert run_step(tree, "find", {"package": str(wheel)}).returncode == 0
    assert not (tmp_path / "OUTPUT").exists()
    tree.write("a.cu", program())
    assert "::warning file=a.cu" in run_step(tree, "run", {}, PATH=NO_CUDALINT).stdout
