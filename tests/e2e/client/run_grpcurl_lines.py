"""Runs the grpcurl commands of a page against a server, and prints the replies.

Usage: run_grpcurl_lines.py PAGE HOST:PORT. Debian has no grpcurl. Where it is not installed, each
command that calls one of trihit's methods is made with Python's gRPC, from the same JSON.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import grpc
from google.protobuf import json_format, symbol_database
from trihit.v1 import mesh_pb2

DOCUMENTED_ADDRESS = "127.0.0.1:7341"


def stand_in(words: list[str], address: str) -> None:
    if not re.fullmatch(r"trihit\.v1\.\w+/\w+", words[-1]):
        return
    method = mesh_pb2.DESCRIPTOR.pool.FindMethodByName(words[-1].replace("/", "."))
    types = symbol_database.Default()
    text = words[words.index("-d") + 1] if "-d" in words else "{}"
    request = json_format.Parse(text, types.GetSymbol(method.input_type.full_name)())
    channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
    # On the wire, every kind of call is a stream.
    call = channel.stream_stream("/" + words[-1])
    for reply in call(iter([request.SerializeToString()]), timeout=30):
        message = types.GetSymbol(method.output_type.full_name).FromString(reply)
        print(json_format.MessageToJson(message))


def main(page: str, address: str) -> None:
    # A command goes on past a line's end inside quotes, or after a backslash.
    for command in re.findall(r"^grpcurl (?:'[^']*'|\\\n|[^'\n])*", Path(page).read_text(), re.M):
        words = shlex.split(command.replace("\\\n", " "))
        words[words.index(DOCUMENTED_ADDRESS)] = address
        if shutil.which("grpcurl"):
            subprocess.run(words, check=True)
        else:
            stand_in(words, address)


if __name__ == "__main__":
    main(*sys.argv[1:])
