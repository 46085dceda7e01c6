#!/bin/bash
# Compiles every GLB under assets/ into compiled/, on the machines that HOSTS lists. Each needs rsync and the tools on
# its PATH. After a failure, run it again: it redoes only what has not succeeded.
# Usage: spread.sh HOSTS
set -euo pipefail

# A job log knows jobs by their number, so the list must come in the same order each time.
find assets -iname '*.glb' -printf '%P\0' | LC_ALL=C sort -z |
    parallel --null --sshloginfile "$1" --workdir ... --joblog spread.log --resume-failed \
        --transferfile assets/{} --return compiled/{} --cleanup \
        scene-compile -q assets/{} -o compiled/{}
