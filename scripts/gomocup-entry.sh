#!/usr/bin/env bash
# Builds an entry for Gomocup: one static program with five in a row alone, named pbrain-plyline.
# usage: scripts/gomocup-entry.sh [TARGET]. The default is this machine's Rust target.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:-$(rustc --print host-tuple)}
folder=${CARGO_TARGET_DIR:-target}/gomocup
[[ $target == *windows* ]] && suffix=.exe || suffix=

RUSTFLAGS='--cfg five_in_a_row_only -C target-feature=+crt-static -C strip=symbols' \
    cargo build --locked --release --no-default-features --features cli --bin plyline \
    --target "$target" --target-dir "$folder"
cp "$folder/$target/release/plyline$suffix" "$folder/pbrain-plyline$suffix"
echo "$folder/pbrain-plyline$suffix"
