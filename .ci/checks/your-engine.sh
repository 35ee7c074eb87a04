#!/usr/bin/env bash
# Follows docs/your-engine.md word for word in a new repository, and then runs the steps of the
# GitHub Action in a shallow clone of it.
set -euo pipefail

.ci/apt-install curl gcc libc6-dev
export PLYLINE=$PWD PATH=${BINARIES:-$PWD/target/release}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/plyline-cache GIT_CONFIG_GLOBAL=$work/gitconfig
git config --global user.name Author
git config --global user.email author@example.org
cd "$work"

exits() {
    local wanted=$1 status=0
    shift
    "$@" 2>&1 | tee -a "$work/said" || status=$?
    ((status == wanted)) || { echo "exit $status, not $wanted: $*" >&2 && exit 1; }
}

# A command that the guide ends with "# exits N" must do so, and any other must succeed.
# shellcheck disable=SC2016 # The backticks are the guide's fences.
sed -n '/^```sh$/,/^```$/{/^```/d; s/^\(.*\)# exits \([0-9]\)$/exits \2 \1/; p;}' "$PLYLINE/docs/your-engine.md" >guide
# shellcheck source=/dev/null
source ./guide
for result in 'no change' WEAKER SLOWER 'the build of HEAD .* failed'; do
    grep -q "$result" "$work/said"
done

export RUNNER_TEMP=$work GITHUB_OUTPUT=$work/output GITHUB_STEP_SUMMARY=$work/summary
steps=$PLYLINE/.github/actions/regress/steps.sh
"$steps" identify
grep -Eq '^checksum=[0-9a-f]+$' "$GITHUB_OUTPUT"
# A folder stands for the server of releases. Only a tag that has none may reach cargo.
release=$work/owner/plyline/releases/download/v1
mkdir -p "$release"
tar -czf "$release/plyline-$(rustc --print host-tuple).tar.gz" -C "$(dirname "$(command -v plyline-referee)")" ./plyline-referee
export GITHUB_SERVER_URL=file://$work REPOSITORY=owner/plyline
# shellcheck disable=SC2317 # The Action's steps call it.
cargo() { return 42; }
export -f cargo
RELEASE=v2 exits 42 "$steps" install
RELEASE=v1 "$steps" install
BASE=$(git rev-parse main)
git clone --quiet --depth=1 --branch weaker "file://$PWD" "$work/checkout"
cd "$work/checkout"
export BASE BUILD='cc -O2 -o engine engine.c' RUN=./engine GAMES=connect FLAGS="--each nodes=500 'option.Pair=3'"
exits 1 "$steps" play
grep WEAKER "$GITHUB_STEP_SUMMARY"
test -s "$work/regress-reports/connect.html"
