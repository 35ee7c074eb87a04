#!/usr/bin/env bash
# No bad commit may get through `regress`, and every harmless one must, in C, Python and Rust.
set -euo pipefail

.ci/apt-install gcc libc6-dev make
rustfmt --check --edition 2024 .ci/trials/gate/engines/main.rs
python3 -B .ci/trials/gate/run.py --referee "${BINARIES:-$PWD/target/release}/plyline-referee" --jobs 2
