#!/bin/bash
# Compiles every GLB under assets/ into compiled/, on the machines that HOSTS lists. Each must see this folder at the
# same path, and have the tools on its PATH. After a failure, run it again: it redoes only what has not succeeded.
# Usage: spread.sh HOSTS
set -euo pipefail

# A job log knows jobs by their number, so the list must come in the same order each time.
find assets -iname '*.glb' -printf '%P\n' | LC_ALL=C sort |
    parallel --sshloginfile "$1" --workdir "$PWD" --joblog spread.log --resume-failed \
        scene-compile -q assets/{} -o compiled/{}
