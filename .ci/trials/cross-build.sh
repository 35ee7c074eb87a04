#!/usr/bin/env bash
# Builds both programs for Windows or for Linux on ARM, and prints the folder that holds them.
#
# usage: .ci/trials/cross-build.sh x86_64-pc-windows-gnu|aarch64-unknown-linux-gnu [FLAG_OF_CARGO...]
# Needs Debian's apt, and micromamba or rustup. CARGO_PROFILE_DEV_OPT_LEVEL=0 shortens the build.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=$1
folder=${CARGO_TARGET_DIR:-$PWD/target}/cross
case $target in
x86_64-pc-windows-gnu) .ci/apt-install gcc-mingw-w64-x86-64-win32 >&2 ;;
aarch64-unknown-linux-gnu) .ci/apt-install gcc-aarch64-linux-gnu libc6-dev-arm64-cross >&2 ;;
esac
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_PROFILE_DEV_PANIC=abort

flags=(--locked --target "$target" --target-dir "$folder" "${@:2}")
if command -v micromamba >/dev/null; then
    [[ -d $folder/rust ]] || micromamba create --quiet --yes --prefix "$folder/rust" --channel conda-forge \
        rust=1.96 rust-src >&2
    PATH=$folder/rust/bin:$PATH
    # conda-forge's Rust looks for a linker of its own.
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
    # It comes without the target's standard library, so that is built from source.
    export RUSTC_BOOTSTRAP=1
    flags+=('-Zbuild-std=std,panic_abort')
else
    rustup target add "$target" >&2
fi
cargo build "${flags[@]}"
echo "$folder/$target/debug"
