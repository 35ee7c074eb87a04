#!/usr/bin/env bash
# Runs the shell steps of the GitHub Action, with folders in place of GitHub's servers.
set -euo pipefail

.ci/apt-install curl gcc libc6-dev make
action=$PWD/.github/actions/regress
referee=${BINARIES:-$PWD/target/release}/plyline-referee
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache GIT_CONFIG_GLOBAL=$work/gitconfig
export RUNNER_TEMP=$work/temp GITHUB_OUTPUT=$work/output GITHUB_STEP_SUMMARY=$work/summary
git config --global user.name Author
git config --global user.email author@example.org
git config --global advice.detachedHead false
mkdir "$RUNNER_TEMP"

exits() {
    local wanted=$1 status=0
    shift
    "$@" || status=$?
    ((status == wanted)) || { echo "exit $status, not $wanted: $*" >&2 && exit 1; }
}

# The repository: a pull request weakens the engine, and main moves on after it was opened.
git init --quiet -b main "$work/origin"
cp docs/engine.c "$work/origin"
cd "$work/origin"
# shellcheck disable=SC2016 # These are make's variables.
printf 'BUILD ?= .\nFLAGS ?= -O2\nRUN ?=\nengine: engine.c\n\t$(RUN) cc $(FLAGS) -o $(BUILD)/engine engine.c\n' >Makefile
printf '[toolchain]\nchannel = "1.60"\n' >rust-toolchain.toml
git add . && git commit --quiet -m 'Start an engine'
opened_at=$(git rev-parse HEAD)
git switch --quiet -c weaker
sed -i 's/return mover() \* score/return score/' engine.c && git commit --quiet -am 'Lose a sign'
git switch --quiet main
echo 'concurrency = 1' >regress.toml
git add . && git commit --quiet -m 'Add settings'
git switch --quiet -c merge && git merge --quiet --no-ff -m 'Merge the pull request' weaker
commit() { git -C "$work/origin" rev-parse "$1"; }

# Goes to a new checkout of branch $1 that has one commit, as actions/checkout makes it.
check_out() {
    cd "$(mktemp -d "$work/checkout-XXXX")"
    git clone --quiet --depth=1 --branch "$1" "file://$work/origin" .
}

check_out merge
"$action/steps.sh" identify
grep -Eq '^checksum=[0-9a-f]+$' "$GITHUB_OUTPUT"
grep -qx "openings=$XDG_CACHE_HOME/plyline/openings" "$GITHUB_OUTPUT"

echo '-- Without a release the referee is compiled, and not by an old Rust that the job has chosen.'
export GITHUB_SERVER_URL=file://$work PLYLINE_ACTION_REPOSITORY=owner/plyline
mkdir "$work/rust"
cat >"$work/rust/rustc" <<'END'
#!/bin/sh
[ -e rust-toolchain.toml ] && echo 'rustc 1.60.0' || echo "rustc ${RUSTUP_TOOLCHAIN:-$DEFAULT_RUST}"
END
cat >"$work/rust/cargo" <<'END'
#!/bin/sh
rustc --version >"$RUNNER_TEMP/compiled-by"
END
cat >"$work/rust/rustup" <<'END'
#!/bin/sh
echo "$3" >"$RUNNER_TEMP/installed"
END
chmod +x "$work"/rust/*
install_with_rust() {
    env -u RUSTUP_TOOLCHAIN PATH="$work/rust:$PATH" DEFAULT_RUST="$1" PLYLINE_ACTION_RELEASE=v2 "$action/steps.sh" install
}
install_with_rust 1.200.0
grep -qx 'rustc 1.200.0' "$RUNNER_TEMP/compiled-by"
test ! -e "$RUNNER_TEMP/installed"
install_with_rust 1.60.0
grep -qx "rustc $(cat "$RUNNER_TEMP/installed")" "$RUNNER_TEMP/compiled-by"
grep -qx "rust-version = \"$(cat "$RUNNER_TEMP/installed")\"" "$action/../../../Cargo.toml"

echo '-- A release is downloaded.'
release=$work/owner/plyline/releases/download/v1
mkdir -p "$release"
tar -czf "$release/plyline-$(cd "$work" && rustc --print host-tuple).tar.gz" -C "$(dirname "$referee")" ./plyline-referee
PLYLINE_ACTION_RELEASE=v1 "$action/steps.sh" install
unset PLYLINE_ACTION_REPOSITORY

echo '-- A weaker pull request fails, with a Makefile whose variables are named like the inputs.'
PLYLINE_ACTION_PULL_HEAD=$(commit weaker)
export PLYLINE_ACTION_PULL_HEAD PLYLINE_ACTION_PULL_BASE=$opened_at
export PLYLINE_ACTION_BUILD=make PLYLINE_ACTION_RUN=./engine PLYLINE_ACTION_GAMES=connect
PLYLINE_ACTION_FLAGS="--openings random --each nodes=500 'option.Pair=3'" exits 1 "$action/steps.sh" play
grep -i weaker "$GITHUB_STEP_SUMMARY"

echo '-- The artifact has the page, and no journal.'
test -s "$RUNNER_TEMP/regress-reports/connect.jsonl"
uploaded=$(sed -n '/- if: always()$/,/- if: always() &&/s/.*runner.temp }}//p' "$action/action.yml" |
    while read -r pattern; do compgen -G "$RUNNER_TEMP$pattern" | xargs -I '{}' find '{}' -type f; done)
grep -q 'connect.html$' <<<"$uploaded"
exits 1 grep 'jsonl$' <<<"$uploaded"

# From here on the referee only tells what it was given.
cat >"$RUNNER_TEMP/plyline/bin/plyline-referee" <<'END'
#!/bin/sh
git cat-file -e "$2" && echo "$*" >"$RUNNER_TEMP/arguments" && env >"$RUNNER_TEMP/environment"
END
compares_with() {
    "$action/steps.sh" play
    grep -q "^regress $1 " "$RUNNER_TEMP/arguments"
}

echo '-- The base is the first parent of the merge, or the fork point if the branch itself is checked out.'
check_out merge && compares_with "$(commit main)"
check_out merge && PLYLINE_ACTION_BASE=$opened_at compares_with "$(commit main)"
check_out weaker && PLYLINE_ACTION_PULL_BASE=$(commit main) compares_with "$opened_at"
check_out main && exits 2 "$action/steps.sh" play

echo '-- A base that is given is fetched.'
unset PLYLINE_ACTION_PULL_BASE PLYLINE_ACTION_PULL_HEAD
for base in HEAD~1 HEAD~2 'HEAD^2' main origin/main~1; do
    check_out merge && PLYLINE_ACTION_BASE=$base compares_with "$(commit "${base#origin/}")"
done
PLYLINE_ACTION_BASE=HEAD~9 exits 2 "$action/steps.sh" play
exits 2 "$action/steps.sh" play

echo "-- The build sees the job's environment, and the concurrency of a --config is kept."
export PLYLINE_ACTION_BASE=main
BUILD=debug base=mine "$action/steps.sh" play
grep -q -- --concurrency "$RUNNER_TEMP/arguments"
for variable in BUILD=debug base=mine "XDG_CACHE_HOME=$XDG_CACHE_HOME"; do
    grep -qx "$variable" "$RUNNER_TEMP/environment"
done
exits 1 grep PLYLINE_ACTION "$RUNNER_TEMP/environment"
for flags in '--config regress.toml' --config=regress.toml; do
    PLYLINE_ACTION_FLAGS=$flags "$action/steps.sh" play
    exits 1 grep -- --concurrency "$RUNNER_TEMP/arguments"
done
