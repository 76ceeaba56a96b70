"""Standard input, and the language server: with a client of the test's own, and with Neovim."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from scratch import ROOT, Result, Scratch, kernel, launch, program, refusal

SLOW = "".join(
    f"template <int N> struct S{i} : S{i}<N - 1> {{}}; template <> struct S{i}<0> {{}}; S{i}<900> s{i};\n"
    for i in range(900)
)


def piped(tree: Scratch, text: str, *arguments: str) -> Result:
    command = ["cudalint", "--cuda-path=none", "-", *arguments]
    return subprocess.run(command, input=text, cwd=tree.root, env=tree.environment, capture_output=True, text=True)


def test_standard_input_is_linted_as_the_named_file(tree: Scratch) -> None:
    tree.write("src/width.h", "#define W 32\n")
    tree.write("src/k.cu", "// Not saved yet.\n")
    tree.commit()
    text = '#include "width.h"\n' + program(width="W")
    assert piped(tree, text, "--stdin-filename=src/k.cu").stdout.startswith("src/k.cu:6:")
    assert piped(tree, text, "--stdin-filename=src/k.cu", "--since=HEAD").returncode == 1
    assert piped(tree, f"S = '''{program()}'''", "--stdin-filename=new/k.py").stdout.startswith("new/k.py:5:")
    assert piped(tree, program()).stdout.startswith("stdin.cu:5:")
    tree.write("src/.cudalint.yaml", "checks: -bank-conflict\n")
    assert piped(tree, text, "--stdin-filename=src/k.cu").returncode == 0


def test_fixed_standard_input_goes_to_standard_output(tree: Scratch) -> None:
    tree.write("k.cu", "saved")
    assert piped(tree, program(), "--stdin-filename=k.cu", "--fix").stdout == program(width="32 + 1")
    assert "+  __shared__ float tile[32][32 + 1];" in piped(tree, program(), "--stdin-filename=k.cu", "--diff").stdout
    assert tree.read("k.cu") == "saved"


def test_bad_uses_are_refused(tree: Scratch) -> None:
    assert "null bytes" in refusal(piped(tree, "\0"))
    assert "by itself" in refusal(piped(tree, "", "other.cu"))
    assert "limit of 16 MB" in refusal(tree.run("sh", "-c", "yes | cudalint -"))
    assert refusal(tree.run("cudalint", "lsp", "--fix")) == "--fix is not an option of `cudalint lsp`"


class Editor:
    def __init__(self, tree: Scratch) -> None:
        self.tree = tree
        self.version = 0
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.server = subprocess.Popen(["cudalint", "lsp", "--cuda-path=none"], env=tree.environment, **pipes)
        self.ask("initialize", {"capabilities": {}})

    def send(self, method: str, params: Any, **fields: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        size = int(self.server.stdout.readline().split(b":")[1])
        return json.loads(self.server.stdout.read(size + 2))

    def ask(self, method: str, params: Any) -> Any:
        self.send(method, params, id=1)
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def document(self, name: str) -> dict[str, Any]:
        return {"uri": (self.tree.root / name).as_uri(), "version": self.version}

    def open(self, name: str, text: str) -> None:
        self.send("textDocument/didOpen", {"textDocument": {**self.document(name), "languageId": "cuda", "text": text}})

    def change(self, name: str, text: str) -> None:
        self.version += 1
        self.send("textDocument/didChange", {"textDocument": self.document(name), "contentChanges": [{"text": text}]})

    def diagnostics(self, name: str) -> list[Any]:
        while (params := self.receive()["params"])["uri"] != self.document(name)["uri"]:
            pass
        self.published = params["version"]
        return params["diagnostics"]

    def codes(self, name: str) -> list[str]:
        return [each["code"] for each in self.diagnostics(name)]

    def parser(self) -> int:
        """The process that parses the file, once there is one."""
        process = self.server.pid
        for _ in range(2):
            while not (children := Path(f"/proc/{process}/task/{process}/children").read_text().split()):
                time.sleep(0.01)
            process = int(children[0])
        return process


@pytest.fixture
def editor(tree: Scratch) -> Iterator[Editor]:
    opened = Editor(tree)
    yield opened
    assert opened.ask("shutdown", None) is None
    opened.send("exit", None)
    assert opened.server.wait(10) == 0


def test_diagnostic_action_and_hover_count_utf16(editor: Editor) -> None:
    name = "a b#é.cu"
    editor.open(name, program(before="/* 😀 */").replace("\n", "\r\n"))
    (found,) = editor.diagnostics(name)
    assert (found["code"], found["severity"]) == ("bank-conflict", 2)
    assert found["range"] == {"start": {"line": 4, "character": 48}, "end": {"line": 4, "character": 78}}
    where = {"textDocument": editor.document(name), "range": found["range"], "position": found["range"]["start"]}
    assert "as written: 32 wavefronts" in editor.ask("textDocument/hover", where)["contents"]["value"]
    assert editor.ask("textDocument/hover", where | {"position": {"line": 0, "character": 0}}) is None

    editor.change(name, "\n" + program())
    where["range"] = {"start": {"line": 5, "character": 0}, "end": {"line": 5, "character": 0}}
    (action,) = editor.ask("textDocument/codeAction", where | {"context": {"diagnostics": []}})
    (edit,) = action["edit"]["changes"][editor.document(name)["uri"]]
    assert edit["range"]["start"]["line"] == 2 and "+ 1" in edit["newText"] and action["isPreferred"]
    editor.send("textDocument/didClose", where)
    assert editor.codes(name) == []


def test_questions_about_other_documents_get_empty_answers(editor: Editor) -> None:
    start = {"line": 0, "character": 0}
    where = {"textDocument": {"uri": "untitled:1"}, "position": start, "range": {"start": start, "end": start}}
    assert editor.ask("textDocument/hover", where) is None
    assert editor.ask("textDocument/codeAction", where | {"context": {"only": ["quickfix"]}}) == []


def test_unsaved_header_reaches_the_file_that_includes_it(editor: Editor) -> None:
    editor.open("w.cuh", "#define W 33\n")
    editor.open("k.cu", '#include "w.cuh"\n' + kernel(width="W") + launch())
    assert editor.codes("k.cu") == []
    editor.change("w.cuh", "#define W 32\n")
    assert editor.codes("k.cu") == ["bank-conflict"]
    editor.change("w.cuh", "")
    assert editor.codes("k.cu") == ["unchecked"]


def test_stale_work_is_dropped(editor: Editor) -> None:
    editor.open("k.cu", SLOW + program())
    editor.parser()
    editor.change("k.cu", program(width="33"))
    assert editor.codes("k.cu") == [] and editor.published == 1


def test_server_survives_a_crash_and_a_bad_configuration(editor: Editor) -> None:
    editor.open("k.cu", SLOW + program())
    os.kill(editor.parser(), signal.SIGSEGV)
    assert "its worker crashed" in editor.diagnostics("k.cu")[-1]["message"]
    editor.tree.write(".cudalint.yaml", "no-such-key: 1\n")
    editor.change("k.cu", program())
    assert editor.codes("k.cu") == ["failure"]
    editor.tree.write(".cudalint.yaml", "")
    editor.send("workspace/didChangeWatchedFiles", {"changes": []})
    assert editor.codes("k.cu") == ["bank-conflict"]


NEOVIM_SESSION = """
local function await(count)
  assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end), 'no diagnostics came')
end
vim.cmd.edit(arg[1])
vim.cmd([[%s/\\[33\\]/[32]/]])
await(1)
local found = vim.diagnostic.get(0)[1]
io.write(found.code, ' ', found.lnum + 1)
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true })
await(0)
vim.cmd.write()
"""


@pytest.mark.parametrize(("name", "form"), [("k.cu", "{}"), ("k.py", "S = '''{}'''\n")])
def test_neovim_with_the_set_up_in_the_manual(tree: Scratch, tmp_path: Path, name: str, form: str) -> None:
    set_up = (ROOT / "docs/editors.md").read_text().split("```lua\n")[1].split("```")[0]
    tree.write("session.lua", "vim.cmd('filetype on')\n" + set_up + NEOVIM_SESSION)
    tree.write(".cudalint.yaml", "cuda-path: none\n")
    tree.write(name, form.format(program(width="33")))
    assert (
        tree.check("nvim", "--clean", "--headless", "-l", "session.lua", name, HOME=str(tmp_path)) == "bank-conflict 5"
    )
    assert tree.read(name) == form.format(program(width="32 + 1"))
