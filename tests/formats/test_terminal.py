"""--show-banks, and the progress line."""

import contextlib
import os
import pty
import re
import subprocess

from scratch import Scratch, program


def test_bank_map_before_and_after(tree: Scratch) -> None:
    tree.write("a.cu", program())
    assert "banks" not in tree.lint("--fail-on=never").stdout.replace("different banks", "")
    _, before, after = tree.lint("--show-banks").stdout.split("  banks ")

    def rows(text: str) -> list[list[str]]:
        return [row.split() for row in re.findall(r"^ +\d+ \| (.*)$", text, re.M)]

    assert before.startswith("as written: 32 wavefronts") and after.startswith("with the fix: 1 wavefront,")
    assert rows(before) == [[str(lane)] + ["."] * 31 for lane in range(32)]
    assert rows(after) == [[str(lane) for lane in range(32)]]


def test_progress_shows_on_a_terminal_alone(tree: Scratch) -> None:
    # With no cache each file parses the prelude, which makes the run long enough.
    tree.environment |= {"CUDALINT_CACHE_DIR": "", "TERM": "xterm"}
    for index in range(3):
        tree.write(f"{index}.cu", "#include <regex>\n" + program(f"k{index}", "33"))
    assert tree.lint("-j1").stderr.startswith("races: checked")
    terminal, device = pty.openpty()
    command = ["cudalint", "--cuda-path=none", "-j1"]
    subprocess.run(command, cwd=tree.root, env=tree.environment, stderr=device, check=True)
    os.close(device)
    shown = ""
    # A terminal hands its output over in parts, and then fails.
    with contextlib.suppress(OSError):
        while part := os.read(terminal, 1 << 16):
            shown += part.decode()
    assert "analysed 2 of 3 files" in shown
    assert shown.split("\r\x1b[K")[-1].startswith("races: checked")
