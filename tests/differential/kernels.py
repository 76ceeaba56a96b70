"""Makes kernels near the pattern of each fix: the plain form, and forms that a careless fix would break.

Each is `k(int *g, int *h, int n)`. `@` stands for a suffix that keeps its macros apart from other kernels'.
"""

import random
from dataclasses import dataclass


@dataclass
class Kernel:
    family: str
    source: str
    launch: str  # The one in the source.
    unseen: str  # One that the linter is not shown.


class Picker(random.Random):
    def mostly(self, plain, *others, rate=0.25):
        return self.choice(others) if self.random() < rate else plain


def kernel(family, pick, head, body, launch, unseen, template=""):
    if template:
        head += "\ntemplate <int P>"
    restrict = "__restrict__ " if "g + 8192" in launch and "g + 8192" in unseen and pick.random() < 0.3 else ""
    source = f"{head}\n__global__ void k(int *{restrict}g, int *h, int n) {{\n{body}\n}}\n"
    return Kernel(family, source, f"k{template}{launch};", f"k{template}{unseen};")


def any_launch(pick, *blocks):
    other = pick.choice(["g + 8192", "g + 8192", "g", "g + 1", "g + 24"])
    return f"<<<2, {pick.choice(blocks)}>>>(g, {other}, {pick.choice([0, 1, 3, 7, 20, 33, 48, -2])})"


RANK = "(threadIdx.y * blockDim.x + threadIdx.x)"
OUT = f"g[4096 + blockIdx.x * 256 + {RANK}]"


def fill_loop(pick, to, source):
    """A loop that stores to the first 64 elements, or a few more. `s` has room for 192."""
    value = pick.mostly(
        f"{source}[i]", f"{source}[i] * 3 + i", "(i - 8) / 3", "(i - 8 < 0) + sizeof(i)", f"{source}[{source}[i] & 63]",
        f"{source}[i] + n", f"twice({source}[i])", f"{source}[i + blockIdx.x * 64]", rate=0.6,
    )  # fmt: skip
    store = f"{to}[i] = {value};"
    body = pick.mostly(
        store,
        f"{to}[i + 1] = {to}[i] + {value};",
        f"{to}[i] = i < n || n < 1 ? {value} : {to}[i - n] + 1;",
        f"{to}[i] += {value};",
        f"{{ {to}[2 * i] = {value}; {to}[2 * i + 1] = i; }}",
        f"{{ {store} {to}[i + 1] = 0; }}",
        f"{{ {store} {to}[i + 64] = i; }}",
        f"{{ {store} {to}[i + (n & 63)] = i; }}",
        f"{to}[i / 2] = {value};",
        f"{to}[(i * 6) % 48] = {value};",
        f"{to}[i * (n & 1)] = {value};",
        f"{to}[(unsigned char)(i * 8) / 2] = {value};",
        f"{to}[100 - i] = {value};",
        f"{to}[{source}[i] & 63] = i;",
        f"{{ {store} if ({source}[i] > 3000) {to}[150] = i; }}",
        f"{{ {store} {source}[300] += i; }}",
        f"{{ {store} {source}[i + 1] = 5; }}",
        f"{{ {store} if ({source}[i] > 3900) break; }}",
        f"{{ if ({source}[i] > 2000) continue; {store} }}",
        f"{{ {store} note({source}, i); }}",
        f"{{ {store} atomicAdd({source} + 301, 1); }}",
        f"{{ const int j = 63 - i; {to}[j + 8] = {value}; }}",
        f"{{ int v = {value}; if (v > 99) v -= 9; {to}[i] = v; }}",
        f"{{ int *p = {to} + i; p[1] = *p + 1; }}",
        f"for (int j = 0; j < 3; j++) {to}[i * 2 + j] = {value} + j;",
        f"for (int j = 0; j < 2; j++) {to}[i * 2 + j] = {value} + j;",
        f"{{ {store}\n#ifdef OTHER\n{to}[i + 1] = 7;\n#endif\n}}",
        f"{{ {store} EXTRA@({to}, i); }}",
        rate=0.4,
    )
    kind = pick.mostly("int", "unsigned", "long", "short", "unsigned char", "auto", "unsigned long", rate=0.35)
    start = pick.mostly("0", "1", "4", "(n & 3)", "(n & 3) - 1u < 9 ? (n & 3) - 1u : 64", "FIRST@")
    test = pick.mostly(
        "i < 64", "i <= 63", "i < n + 16 && i < 64", "i < (n & 31) + 32", "i < SIZE@", "i < 63.5f", rate=0.4
    )
    step = pick.mostly("i++", "++i", "i += 2", "i += 3", "i += (n & 1) + 1")
    nest = pick.choice(["r * 8 + c", "c * 8 + r", "r * 4 + c", "r + c", "r * (n & 15) + c"])
    rows, columns = pick.choice([("8", "8"), ("8", "n % 9"), ("n % 9", "n % 9"), ("n % 9", "8u"), ("8", "r")])
    return pick.mostly(
        f"for ({kind} i = {start}; {test}; {step}) {body}",
        f"for (int r = 0; r < {rows}; r++) for (int c = 0; c < {columns}; c++) {to}[{nest}] = {source}[r * 8 + c];",
        f"for (int r = 0; r < 8; r++) for (int c = 0; c < 8; c++) {to}[{nest}] = {source}[r] + c;",
        f"for ({pick.choice(['int', 'long'])} i = -4; i < 60; i++) {to}[i + 4] = {source}[i + 4] + i / 2;",
        f"for (unsigned i = (n & 3) - 1; i < 64; i++) {to}[i] = {source}[i];",
        f"for (int i = 2; i != 64; i += 2) {to}[i] = {source}[i];",
        rate=0.2,
    )


def fill(pick):
    head = """#ifdef OTHER
#define EXTRA@(to, i) to[0] += i
#define FIRST@ 2
#define SIZE@ 40
#else
#define EXTRA@(to, i)
#define FIRST@ 0
#define SIZE@ 64
#endif
constexpr int base = 16;
__device__ int twice(int v) { return 2 * v; }
__device__ void note(int *g, int i) { g[302] = g[302] * 3 + i; }"""
    template = pick.mostly("", "<2>", rate=0.2)
    source = pick.choice("gh")
    loop = fill_loop(pick, "s", source)
    form = pick.mostly("loop", "helper", "helper", "bulk", "walk", "outer", rate=0.45)
    if form == "helper":
        parameter, argument = pick.choice(
            [("int", "5"), ("float", "64"), ("int", "2.5f"), ("unsigned char", "n + 250"), ("int", "t"),
             ("int", "s[3]"), ("int", "n++"), ("unsigned", "-n - 9"), ("const int &", "n + 1")]
        )  # fmt: skip
        use = pick.choice(["by", "100 * i / (by + 300)", "base + by", "sizeof(by)", "(by - 9 < 0)"])
        inner = pick.mostly(f"for (int i = 0; i < 64; i++) to[i] = from[i] + {use};", fill_loop(pick, "to", "from"))
        generic = pick.mostly("", "template <int P> ", rate=0.2)
        inner = inner.replace("from[i] +", "from[i] + P +") if generic else inner
        head += f"\n{generic}__device__ void load(int *to, int *from, int n, {parameter} by) {{ {inner} }}"
        loop = f"load{'<3>' if generic else ''}(s, {source} + {pick.choice(['0', 'i'])}, n, {argument});"
    elif form == "bulk":
        size = pick.choice(["256", "130", "sizeof(int) * 40", "(n & 31) + 130", "SIZE@ * 4"])
        loop = pick.choice([f"memcpy(s, {source}, {size});", f"memset(s, {pick.choice('001')}, {size});"])
    elif form == "walk":
        inner = pick.choice(
            ["while (n-- > 0) *to++ = *from++;", "while (--n > 0) *to++ = *from++;", "while (n--) *to++ = *from++ + n;",
             "for (int i = 0; i < n; i++) *to++ = *from++;", "for (int i = 0; i < n; i += 2) *to++ = *from++;",
             "for (const int *end = from + n; from != end; ++from, ++to) *to = *from;",
             "while (n--) *to++ = n > 99 || *from > 2000 ? *from++ : 1;"]
        )  # fmt: skip
        head += f"\n__device__ void walk(int *to, const int *from, int n) {{ {inner} }}"
        loop = f"walk(s, {source}, 60);"
    elif form == "outer":
        loop = f"for (i = 0; i < 64; i++) {pick.mostly('', 'sum += ')}s[i] = {source}[i];"

    guard = pick.mostly(
        "t == 0", "threadIdx.x == 0", "!t", "t < 1", "t == 20", "t == blockDim.x - 1", "t == 0 && n > 3",
        "t == FIRST@ * 20", "threadIdx.x == 0 && threadIdx.y == 0", "t == 0 && blockIdx.x == 1",
        "t == 0 && s[160] != 1", "t + blockIdx.x == 0", "t == n", "", "", "", rate=0.5,
    )  # fmt: skip
    before = pick.mostly(
        "", "const int base = blockIdx.x * 64;", "s[160] = 1;", "g[5] = 77;", "h[9] = 78;", "const int i = 2;",
        "n += 2;", "s[7] = 9;", "\n#ifdef OTHER\ng[500] += 1;\n#endif\n",
    )  # fmt: skip
    after = pick.mostly("", "*head = 0;", "s[5] = 1;", "g[310] = s[40];", "h[41] = 3;", "sum = s[50];")
    code = f"if ({guard}) {{ {before}\n{loop}\n{after} }}" if guard else loop
    if guard and not before and not after and pick.random() < 0.5:
        code = f"if ({guard})\n{loop}"
    code = pick.mostly("", "if (t == 0) g[33] = 1;", "if (t == 0) sum = s[35];", "if (t == 0) s[36] = 2;") + "\n" + code
    code += "\n" + pick.mostly("", "if (t == 0) sum += table[g[200] & 63];", "if (t == 0) h[44] = 2;")
    code += pick.mostly("\n__syncthreads();", "\n#ifndef OTHER\n__syncthreads();\n#endif", "", rate=0.06)
    if pick.random() < 0.15:
        head += f"""\n__device__ void stage(int *s, int *g, int *h, int n, int t, int &sum) {{
int i = 0, *head = g + 40; const int *table = s;\n{code}\n}}"""
        code = "stage(s, g, h, n, t, sum);"
    use = "sum += s[(63 - t) & 63] + s[t % 7 + 64] * 3 + s[150] + s[0] + s[32];"
    code = pick.mostly(
        f"{code}\n{use}",
        f"if (t >= n + 5) return;\n{code}\n{use}",
        f"if (n > 2) {{\n{code}\n{use} }}",
        f"for (int pass = 0; pass < 2; pass++) {{\n{code}\n{use} __syncthreads(); }}",
        f"for (int pass = 0; pass < 2; pass++) {{\n{code}\n{use} __syncthreads(); if (t > 9 + n) return; }}",
        f"int live = 1; if (t > n + 9) live = 0; if (!live) return;\n{code}\n{use}",
        f"{{ const int base = 3;\n{code}\n{use} }}",
    )
    body = f"""__shared__ int s[192];
const int t = {pick.choice(["threadIdx.x", RANK])};
int i = 0, sum = 0, *head = g + 40;
const int *table = s;
for (int e = {RANK}; e < 192; e += blockDim.x * blockDim.y) s[e] = -e;
__syncthreads();
{code}
{OUT} = sum + base + {pick.mostly("0", "i", "n")};"""
    launch = f"<<<2, 64>>>(g, g + 8192, {pick.choice(['48', '48', 'g[0] % 40 + 8'])})"
    # Several rows of threads that each read the source and then write it have a race that no order shows.
    rows = [] if after in ("*head = 0;", "h[41] = 3;") else ["dim3(16, 4)"]
    return kernel("fill", pick, head, body, launch, any_launch(pick, 16, 32, 64, 96, *rows), template)


def slot(pick):
    index = pick.mostly("t", "threadIdx.x", RANK, "t + 1", "63 - t % 64", "t / per", "2 * t", "t % (n + 80)", rate=0.45)
    head = "__device__ void put(int *to, int at, {} v) {{ to[at] = v * 2; }}".format(pick.choice(["int", "float"]))
    value = pick.mostly("h[t]", "t * 3", "h[t + 1] + n", f"h[{RANK}]", "g[t] + blockIdx.x", rate=0.6)
    store = pick.mostly(f"s[{index}] = {value};", f"put(s, {index}, {value} / 3.0f);", rate=0.1)
    guard = pick.mostly(
        "", "if (t < n + 70)", "if (threadIdx.y == 0)", "if (t % per == 0)", "if (g[600 + t] >= 0)",
        "for (int once = t % per; once == 0; once++)", rate=0.3,
    )  # fmt: skip
    middle = pick.mostly(
        "", "g[1000 + t] = t;", "h[300 + t] = 9;", "other[t] = t;", "g[1000 + t] = t; __threadfence();",
        "\n#ifdef OTHER\nother[t] = t;\n#endif\n", "if (blockIdx.x == 1) g[1000 + t] = t;", rate=0.4,
    )  # fmt: skip
    extra = pick.mostly(
        "0", "g[1000 + blockDim.x - 1 - t]", "(n == 3 ? g[1000 + (t ^ 1)] : 0)", "other[t ^ 1]", "h[300 + (t ^ 1)]",
        "0\n#ifdef OTHER\n+ other[t ^ 1]\n#endif\n", rate=0.4,
    )  # fmt: skip
    again = pick.mostly(
        "", f"if (threadIdx.y == 0) s[{index}] = 4; __syncthreads();", f"if (t > 9) s[{index}] = n; __syncthreads();",
        f"if (t % per == 0) s[{index}] = 5; __syncthreads();", rate=0.2,
    )  # fmt: skip
    read = pick.mostly(f"s[{index}]", f"[=] {{ return s[{index}]; }}()", f"twice(s[{index}])", rate=0.15)
    head += "\n__device__ int twice(const int &v) { return 2 * v; }"
    target = pick.mostly(OUT, "g[t]", "h[t]", rate=0.4)
    code = f"{guard} {store}\n{middle}\n__syncthreads();\n{again}\n{target} = {read} + {extra};"
    declaration = "__shared__ int s[256];"
    code = pick.mostly(
        f"{declaration}\n{code}",
        f"{declaration}\nfor (int pass = 0; pass < 2; pass++) {{ {code} __syncthreads(); }}",
        f"for (int pass = 0; pass < 2; pass++) {{ {declaration}\nif (pass == 0 || n == 1) {{ {store} }}\n"
        f"__syncthreads(); {OUT} += {read}; __syncthreads(); }}",
        f"{declaration}\nif (t > n + 70) return;\n{code}",
        f"__shared__ int s[2][256];\nfor (int j = 0; j < 2; j++) {guard} s[j][{index}] = {value} + j;\n{middle}\n"
        f"__syncthreads();\n{target} = s[0][{index}] * s[1][{index}] + {extra};",
        rate=0.3,
    )
    other = "__shared__ int other[256];\n" if "other" in code else ""
    body = f"const int t = threadIdx.x, per = (n & 3) + (n % 4 == 0);\n{other}{code}"
    return kernel("slot", pick, head, body, "<<<2, 64>>>(g, g + 8192, 1)", any_launch(pick, 32, 64, "dim3(16, 4)"))


def layout(pick):
    size = pick.choice(["32", "32", "N@", "kSize", "P", "FIXED@"])
    head = """#ifdef OTHER
#define N@ 20
#else
#define N@ 32
#endif
#define FIXED@ 32
constexpr int kSize = 32;
__device__ int same(const int &v) { return v; }
__device__ int next(const int &v) { return (&v)[1]; }
__device__ int third(const int *p) { return p[2]; }"""
    is_flat = pick.random() < 0.35
    shape = f"[{size} * {size}]" if is_flat else pick.mostly(f"[{size}][{size}]", f"[384][{size}]", rate=0.1)

    def at(row, column):
        return f"s[({row}) * {size} + {column}]" if is_flat else f"s[{row}][{column}]"

    extra = pick.mostly(
        "0", at("0", f"g[3000 + t] % ({size} * {size})"), at("0", "t * 3"), at("1", "t + (n & 7)"), at("t", "n & 15"),
        f"reinterpret_cast<const int4 *>(&{at('t', '4')})->z", f"reinterpret_cast<const int2 &>({at('t', '2')}).y",
        f"(n == 7 ? reinterpret_cast<const int4 *>(&{at('t', '8')})->y : 0)", f"(&{at('t / 2', '0')})[{size} + 1]",
        f"same({at('t', '1')})", f"next({at('t / 2', size + ' - 1')})", f"third(&{at('t / 2', size + ' - 1')})",
        "int(sizeof(s))", f"atomicAdd(&{at('t', '3')}, 0)", "reinterpret_cast<const int *>(s)[t + 40]",
        f"0\n#ifdef OTHER\n+ (&{at('0', '0')})[t + 40]\n#endif\n",
        f"(g[0] < 0 || blockIdx.x == 1 ? {at('0', 't + 9')} : 0)",
        f"(n == 7 ? s[(unsigned char)(t % 8 * {size} + t)] : 0)" if is_flat else f"(n == 7 ? {at('t', '31 - t')} : 0)",
        rate=0.55,
    )  # fmt: skip
    body = f"""__shared__ __align__(16) int s{shape};
__shared__ int guard[32];
const int t = threadIdx.x;
guard[t] = t;
for (int r = 0; r < {size}; r++)
  {at("t", "r")} = h[r * {size} + t];
__syncthreads();
int sum = guard[{size} - 1 - t] + {extra};
for (int r = 0; r < {size}; r++)
  sum = sum * 3 % 9973 + {at("r", "t")};
{OUT} = sum;"""
    threads = "32" if size == "P" else size
    launch = f"<<<3, {threads}>>>(g, g + 8192, {pick.choice(['0', 'g[0] % 40'])})"
    unseen = f"<<<3, {threads}>>>(g, g + 8192, {pick.choice([3, 7])})"
    return kernel("layout", pick, head, body, launch, unseen, "<32>" if size == "P" else "")


def generate(seed):
    pick = Picker(seed)
    made = pick.choice([fill, fill, fill, slot, slot, layout])(pick)
    return Kernel(made.family, *(text.replace("@", f"_{seed}") for text in (made.source, made.launch, made.unseen)))
