#!/usr/bin/env python3
"""Time how long `cudalint lsp` takes to publish diagnostics after an edit to a file."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import IO


def send(server: IO[bytes], method: str, params: object, **fields: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
    server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.flush()


def await_diagnostics(server: IO[bytes]) -> int:
    while True:
        message = json.loads(server.read(int(server.readline().split(b":")[1]) + 2))
        if message.get("method") == "textDocument/publishDiagnostics":
            return len(message["params"]["diagnostics"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--edits", type=int, default=40)
    parser.add_argument("--cudalint", default="build/bin/cudalint")
    options = parser.parse_args()
    uri, text = options.file.resolve().as_uri(), options.file.read_text()
    delays = []
    with subprocess.Popen([options.cudalint, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, "initialize", {"capabilities": {}}, id=1)
        opened = {"uri": uri, "languageId": "cuda", "version": 0, "text": text}
        send(server.stdin, "textDocument/didOpen", {"textDocument": opened})
        count = await_diagnostics(server.stdout)
        for version in range(1, options.edits + 1):
            # No cache has seen this text.
            change = {"text": text.replace("__global__", f"__global__ /* {time.time_ns()} */", 1)}
            start = time.perf_counter()
            document = {"uri": uri, "version": version}
            send(server.stdin, "textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
            if await_diagnostics(server.stdout) != count:
                sys.exit("a comment changed the diagnostics")
            delays.append(1000 * (time.perf_counter() - start))
    print(f"{count} diagnostics; median {statistics.median(delays):.0f} ms, longest {max(delays):.0f} ms")
    return 0


if __name__ == "__main__":
    sys.exit(main())
