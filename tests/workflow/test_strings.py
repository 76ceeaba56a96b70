"""Kernels in Python strings, notebooks and raw strings."""

import ast
import json
import random
import shutil
from pathlib import Path
from typing import Any

import pytest
from scratch import RACE, ROOT, Scratch, kernel, program

FLIP = kernel()
RACY = RACE.partition("void run_race")[0]


def cupy(literal: str, before: str = "", after: str = "") -> str:
    return f"import cupy\n{before}k = cupy.RawKernel({literal}, 'flip')\nk((1,), (32, 32), (a, b))\n{after}"


def notebook(*cells: str, as_lists: bool = True, **layout: Any) -> str:
    code = [{"cell_type": "code", "source": cell.splitlines(True) if as_lists else cell} for cell in cells]
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": ["__global__ void é() {} NOLINT"]}, *code]}, **layout
    )


def statuses(tree: Scratch, *arguments: str) -> list[str]:
    return [f"{each['name']} {each['status']} {each['reason']}".strip() for each in tree.report(*arguments)["kernels"]]


def test_marked_inputs(tree: Scratch) -> None:
    shutil.copytree(ROOT / "test-inputs/strings", tree.root, dirs_exist_ok=True)
    report = tree.report()
    assert [(f["file"], f.get("cell"), f["line"], f["check"], f["severity"]) for f in report["findings"]] == [
        ("cupy_raw_kernel.py", None, 13, "bank-conflict", "warning"),
        ("notebook_writefile.ipynb", 2, 6, "shared-race", "error"),
        ("nvrtc_fstring_template.py", None, 13, "shared-race", "error"),
        ("nvrtc_raw_string.cu", None, 8, "shared-race", "error"),
        ("torch_load_inline.py", None, 19, "shared-race", "error"),
    ]
    assert {each["status"] for each in report["kernels"]} == {"analysed"}
    assert "launched at line 21" in report["findings"][0]["notes"][0]["message"]
    assert "writes it at line 5 of cell 2" in report["findings"][1]["notes"][0]["message"]


def test_example_in_the_manual(tree: Scratch) -> None:
    tree.write("k.py", (ROOT / "docs/python.md").read_text().split("```python\n")[1].split("```")[0])
    assert tree.lint("--fix").returncode == 0
    assert "tile[{TILE}][{TILE} + 1]" in tree.read("k.py")


@pytest.mark.parametrize(
    "launch",
    [
        "f = SourceModule(S, options=['-DW=32']).get_function('flip')\nf(a, b, block=(32, 8, 1), grid=(1, 1))",
        "f = SourceModule(S, options=['-DW=32']).get_function('flip')\nf.prepared_call((1,), (32, 8), a, b)",
        "torch.cuda._compile_kernel(S, 'flip', header_code='#define W 32')(grid=(1,), block=(32, 8), args=[a, b])",
        "p = Program(S, 'c++', ProgramOptions(define_macro=('W', '32'))).compile('cubin')\n"
        "launch(stream, LaunchConfig(grid=1, block=(32, 8)), p.get_kernel('flip'), a, b)",
        "from cupy import RawKernel as K\nK(S, 'flip', ('-DW=32',))((1,), (32, 8), operands)",
        "def make(w):\n  return RawKernel(S, 'flip', (f'-DW={w}',))\ndef run(a):\n  make(32)((1,), (32, 8), (a, a))",
        "class C:\n  ROWS = 8\n  def __init__(self):\n    self.k = RawKernel(S, 'flip', ('-DW=32',))\n"
        "  def run(self, a, b):\n    self.k((1,), (32, self.ROWS), (a, b))",
    ],
)
def test_options_and_block_come_from_the_calls(tree: Scratch, launch: str) -> None:
    tree.write("k.py", f"S = '''{kernel(width='W')}'''\n{launch}\n")
    (finding,) = tree.report("--checks=bank-conflict")["findings"]
    assert (finding["line"], finding["ways"]) == (5, 32)
    assert "block 32x8, launched at line" in finding["notes"][0]["message"]


@pytest.mark.parametrize(
    ("hole", "filling"),
    [
        ("%d", "S % 32"),
        ("%(w)s", "S % dict(w=4 * 8)"),
        ("${w}", "string.Template(S).substitute(w='32')"),
        ("WIDTH", "S.replace('WIDTH', str(32))"),
        ("{w}", "S.format(w=32)"),
    ],
)
def test_holes_are_filled_and_kept(tree: Scratch, hole: str, filling: str) -> None:
    source = kernel(width="@").replace("{", "{{").replace("}", "}}") if "format" in filling else kernel(width="@")
    tree.write("k.py", cupy(filling, f"S = '''{source.replace('@', hole)}'''\n"))
    assert tree.findings() == ["k.py:6 bank-conflict"]
    assert tree.lint("--fix").returncode == 0
    assert f"tile[32][{hole} + 1];" in tree.read("k.py")


def test_constants_come_from_the_projects_modules(tree: Scratch) -> None:
    tree.write("app/sizes.py", "from . import k\nWIDTH = 32\n")
    tree.write("app/parts/head.py", f"HEAD = '''typedef long long int64_t;\n{program('other', '33')}'''\n")
    before = "from .parts.head import HEAD\nimport app.sizes as sizes\n"
    tree.write("app/k.py", cupy(f"HEAD + '''{kernel(width='%d')}''' % sizes.WIDTH", before))
    assert tree.findings() == ["app/k.py:8 bank-conflict"]
    assert statuses(tree) == ["flip analysed", "other analysed"]


def test_unknown_hole_skips_with_its_reason(tree: Scratch) -> None:
    tree.write(
        "k.py", f"def make(width):\n  return RawKernel('''{kernel(width='%(w)d')}''' % {{'w': width}}, 'flip')\n"
    )
    assert statuses(tree) == ["flip skipped its text depends on `%(w)d`, which is not a constant (line 3)"]
    assert tree.lint("--strict").returncode == 1


def test_fix_that_suits_only_one_use_of_a_string_is_unsafe(tree: Scratch) -> None:
    before = f"S = '''{kernel(width='%d')}'''\n"
    tree.write("k.py", cupy("S % 32", before, "cupy.RawKernel(S % 33, 'flip')((1,), (32, 32), (a, b))\n"))
    (finding,) = tree.report()["findings"]
    assert finding["fix"]["condition"] == "it also suits the other uses of this string"
    assert statuses(tree) == ["flip analysed"]


@pytest.mark.parametrize(
    "use",
    [
        "RawKernel(S.replace('in[', 'in[1 + ', 1), 'flip')",
        "RawKernel(re.sub('a', 'b', S), 'flip')",
        "RawKernel(S.replace('float tile[32][32];', 'double tile[32][32];'), 'flip')",
        "DEBUG = False\nif DEBUG:\n  S += 'int more;'",
        "RawKernel(S.replace('MORE', ''), 'flip')",
    ],
)
def test_fix_is_unsafe_where_another_program_may_come_of_the_string(tree: Scratch, use: str) -> None:
    tree.write("k.py", cupy("S", f"S = '''{FLIP}'''\n", use))
    assert {each["fix"]["safety"] for each in tree.report()["findings"] if "fix" in each} == {"unsafe"}


def test_fix_is_unsafe_where_other_code_names_the_string(tree: Scratch) -> None:
    tree.write("k.py", cupy("SOURCE", f"SOURCE = '''{FLIP}'''\n"))
    tree.write("user.py", "from k import SOURCE\n")
    tree.write("a.cpp", f'auto text = R"({program()})";\nauto longer = extend(text);\n')
    tree.write("b.cpp", f'auto own = R"({program()})";\nvoid f() {{ nvrtcCreateProgram(&p, own, 0); }}\n')
    assert [each["fix"]["safety"] for each in tree.report()["findings"]] == ["unsafe", "safe", "unsafe"]


GUARDS = [
    "if verbose and b <= 256:\n    GO",
    "assert b <= 256\n  GO",
    "if b in {128, 256}:\n    GO",
    "if (b,) == (256,):\n    GO",
    "b <= 256 and GO",
    "[GO for _ in 'x' if b < 300]",
    "with lock:\n    if b > 256:\n      return\n  GO",
    "if b > 256:\n    sys.exit(1)\n  GO",
    "check(b)\n  GO",
    "match b:\n    case 256:\n      GO",
]


def test_launch_that_python_rules_out_is_no_error(tree: Scratch) -> None:
    head = (
        "k = RawKernel('__global__ void k(int *p) { *p = 0; }', 'k')\ndef check(b):\n  if b > 256:\n    raise Error\n"
    )
    for index, guard in enumerate([*GUARDS, "if verbose:\n    GO"]):
        body = guard.replace("GO", "k((1,), (b,), (p,))")
        tree.write(f"{index}.py", f"{head}def run(b):\n  {body}\nfor b in (256, 2048):\n  run(b)\n")
    assert tree.findings() == [f"{len(GUARDS)}.py:7 invalid-launch"]


def test_what_a_branch_may_append_is_not_known(tree: Scratch) -> None:
    head, tail = FLIP.split("__syncthreads();")
    lines = f"L = ['''{head}''']\nif sync:\n  L.append('__syncthreads();')\nL.append('''{tail}''')\n"
    tree.write("k.py", cupy("''.join(L)", lines))
    (status,) = statuses(tree)
    assert status.startswith("flip skipped its text depends on")


def test_fault_under_unknown_options_is_a_warning(tree: Scratch) -> None:
    source = "#ifndef N\n#define N 16\n#endif\n" + kernel(width="N")
    tree.write("k.py", cupy("S", f"S = '''{source}'''\n").replace("'flip')", "'flip', options)"))
    assert {each["severity"] for each in tree.report("--checks=shared-out-of-bounds")["findings"]} == {"warning"}


def test_kernels_that_no_path_reaches_are_listed(tree: Scratch) -> None:
    tree.write("k.py", f"ON = False\nif ON:\n  RawKernel('''{program(width='33')}''', 'flip')\n")
    tree.write("parts.py", "out.write('__global__ void part(int *p) {')\nout.write('}')\n")
    assert statuses(tree) == ["flip analysed", "part skipped the string holds only a part of it"]


def test_since_sees_a_changed_import(tree: Scratch) -> None:
    tree.write("sizes.py", "WIDTH = 33\n")
    tree.write("k.py", cupy(f"'''{kernel(width='%d')}''' % WIDTH", "from sizes import WIDTH\n"))
    tree.commit()
    tree.write("sizes.py", "WIDTH = 32\n")
    assert tree.findings("--since=HEAD") == ["k.py:7 bank-conflict"]


def test_notebook_takes_flags_from_nvcc_lines_and_headers_from_folders(tree: Scratch) -> None:
    main = '%%writefile a.cu\n#include "inc/w.h"\n' + program(width="W")
    cells = ["%%writefile inc/w.h\n#define W (2 * HALF)", "%%writefile old/w.h\n", main]
    tree.write("n.ipynb", notebook(*cells, "!pip install \\\n  x\n!nvcc -DHALF=16 a.cu -o a && ./a"))
    assert tree.findings() == ["n.ipynb:7 bank-conflict"]


def test_python_guards_and_opt_ins_raise_no_false_error(tree: Scratch) -> None:
    source = "k = RawKernel('__global__ void k(int *p) { extern __shared__ int s[]; }', 'k')\n"
    tree.write("a.py", source + "k((1,), (2048,), (p,))\n")
    tree.write("b.py", source + "for n in (64, 2048):\n  if n <= limit:\n    k((1,), (n,), (p,))\n")
    tree.write("c.py", source + "k.max_dynamic_shared_size_bytes = 65536\nk((1,), (64,), (p,), shared_mem=65536)\n")
    assert tree.findings("--checks=invalid-launch") == ["a.py:2 invalid-launch"]


def random_literal(text: str, rng: random.Random) -> str:
    """The text as adjacent literals of random kinds, each of one line or more."""
    lines, literals = text.splitlines(True), []
    while lines:
        count = rng.randint(1, 4)
        part, lines = "".join(lines[:count]), lines[count:]
        escaped = part.replace("\\", "\\\\").replace('"', '\\"')
        forms = [repr(part), ascii(part), f'"""{escaped}"""', f'"""\\\n{escaped}"""', f"r'''{part}'''"]
        literals.append(rng.choice([*forms, "f" + repr(part).replace("{", "{{").replace("}", "}}")]))
    return "(" + "  # a 'comment'\n  ".join(literals) + ")"


def test_any_quoting_gives_the_same_finding_and_fix(tree: Scratch) -> None:
    rng = random.Random(1)
    source = RACE.replace("cells[64];", 'cells[64]; // é😀 "%s" \\d {x}')
    tree.write("plain.cu", source)
    for index in range(24):
        text = f"é = 1; S = {random_literal(source, rng)}\n".replace("\n", rng.choice(["\n", "\r\n"]))
        tree.write(f"{index}.py", rng.choice(["", "\ufeff"]) + text)
    findings = tree.report()["findings"]
    assert len(findings) == 25
    for each in findings:
        line = tree.read(each["file"]).splitlines()[each["line"] - 1].encode()
        assert line[each["column"] - 1 :].startswith(b"cells[63 - threadIdx.x]"), each["file"]
    assert tree.lint("--fix").returncode == 0
    for index in range(24):
        value = ast.parse(tree.read(f"{index}.py").encode()).body[1].value
        parts = value.values if isinstance(value, ast.JoinedStr) else [value]
        assert "".join(part.value for part in parts) == tree.read("plain.cu") != source


@pytest.mark.parametrize("layout", [{"indent": 1}, {"indent": 2, "ensure_ascii": False}, {}, {"as_lists": False}])
def test_notebook_of_any_layout(tree: Scratch, layout: dict[str, Any]) -> None:
    def book(race: str) -> str:
        header = f"%%writefile flip.cuh\n{kernel(after=' // NOLINT')}"
        user = '%%cuda\n#include "flip.cuh"\nvoid run(float *a) { flip<<<1, dim3(32, 32)>>>(a, a + 1024); }'
        python = f"!nvidia-smi\nk = cp.RawKernel('''{race}''', 'race')  # é"
        return notebook(header, user, python, "%time x = 1\nk((1,), (64,), (a,))", **layout)

    tree.write("n.ipynb", book(RACY))
    (finding,) = tree.report()["findings"]
    assert (finding["cell"], finding["line"], finding["column"]) == (4, 5, 22)
    assert "launched at line 2 of cell 5" in finding["notes"][0]["message"]
    assert "n.ipynb:cell 4:5:22: error" in tree.lint().stdout
    line = int(tree.lint("--format=github").stdout.split("line=")[1].split(",")[0])
    assert "cells[63 - threadIdx.x]" in tree.read("n.ipynb").splitlines()[line - 1]
    assert tree.lint("--fix").returncode == 0
    assert tree.read("n.ipynb") == book(
        RACY.replace("  out[threadIdx.x] =", "  __syncthreads();\n  out[threadIdx.x] =")
    )


def test_comments_baselines_since_and_exclude_use_the_python_file(tree: Scratch) -> None:
    old = cupy(f"'''{FLIP}'''")
    tree.write("k.py", old)
    tree.write("quiet.py", cupy(f"'''{kernel(after=' // NOLINT(bank-conflict)')}'''"))
    tree.write("vendor.py", old)
    tree.write(".cudalint.yaml", "exclude: [vendor.py]\n")
    assert tree.findings("--report-unused-nolint") == ["k.py:6 bank-conflict"]
    assert tree.lint("--write-baseline=base.json").returncode == 0
    tree.commit()
    tree.write("k.py", f"NEW = '''{program('fresh')}'''\n{old}")
    assert tree.findings("--baseline=base.json") == tree.findings("--since=HEAD") == ["k.py:5 bank-conflict"]


def test_no_code_is_run(tree: Scratch) -> None:
    effect = "open('ran', 'w')\n"
    for name in ("ast.py", "json.py", "text.py", "sitecustomize.py"):
        tree.write(name, effect)
    tree.write("k.py", cupy(f"'''{FLIP}'''", effect, "x = f'{open(\"ran\", \"w\")}' + 'a' * 9 ** 9 ** 9\n"))
    assert tree.lint(PYTHONPATH=str(tree.root)).returncode == 1
    assert not (tree.root / "ran").exists()


def test_python_is_needed_only_for_kernels(tree: Scratch, tmp_path: Path) -> None:
    (tmp_path / "cudalint").symlink_to(shutil.which("cudalint", path=tree.environment["PATH"]))
    tree.environment["PATH"] = str(tmp_path)
    tree.write("setup.py", "print('no kernel')\n")
    assert statuses(tree, "setup.py") == []
    tree.write("k.py", cupy(f"'''{FLIP}'''"))
    assert statuses(tree) == ["flip skipped Python code could not be read: python3 is not installed"]


def test_unreadable_python_lists_its_kernels(tree: Scratch) -> None:
    tree.write("old.py", f"print 'old'\nS = '''{FLIP}'''\n")
    tree.write("cut.ipynb", notebook(f"%%cuda\n{RACE}")[:-9].replace("__global__ void \\u00e9", ""))
    tree.write("doc.py", f"'''{FLIP}'''\nMESSAGE = 'expected __global__'\n")
    race, flip = statuses(tree)
    assert race.startswith("race skipped Python 3.") and flip.startswith("flip skipped Python 3.")
    assert "at its line 1" in flip


def test_raw_strings_beside_real_kernels(tree: Scratch) -> None:
    head, tail = program("inner").split("  __syncthreads();")
    tree.write("a.cu", program("outer") + f'auto s = R"x({head})x" R"(  __syncthreads();{tail})";\n')
    assert tree.findings() == ["a.cu:5 bank-conflict", "a.cu:12 bank-conflict"]
    assert tree.lint("--fix").returncode == 0
    assert tree.read("a.cu").count("[32 + 1]") == 2
