"""Runs every_device, and checks that the job really was split."""

import argparse
import re
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--platforms", type=int, default=1, help="how many platforms must take tiles")
parser.add_argument("--servers", type=int, default=0, help="how many PoCL-Remote servers must run them")
parser.add_argument("command", nargs=argparse.REMAINDER)
arguments = parser.parse_args()

# A race in PoCL-Remote's client ends about one run in 400, so a run with no verdict is repeated there.
for _ in range(3 if arguments.servers else 1):
    command = ["timeout", "90", *arguments.command]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    print(run.stdout, end="", flush=True)
    if run.returncode in (0, 77) or "WRONG" in run.stdout:
        break
if run.returncode:
    sys.exit(run.returncode)

shares = re.findall(r"^(.+?), .*: ([1-9]\d*) of \d+ tiles$", run.stdout, re.MULTILINE)
platforms = {platform for platform, _ in shares}
if len(platforms) != arguments.platforms:
    sys.exit(f"{len(platforms)} platforms took tiles, not {arguments.platforms}")

if arguments.servers:
    # A tile is one kernel. These counts come from the servers' own logs.
    kernels = re.findall(r"^kernels run by server \d+: (\d+)$", run.stdout, re.MULTILINE)
    tiles = [count for _, count in shares]
    if len(tiles) != arguments.servers or kernels != tiles:
        sys.exit(f"{arguments.servers} servers should have worked; the tiles are {tiles} and their kernels {kernels}")
