#!/usr/bin/env bash
# Plays every game on the terminal board under tmux, by mouse and by keys.
set -euo pipefail

.ci/apt-install tmux
python .ci/trials/terminal_trial.py "${BINARIES:-target/release}/plyline-referee"
