#!/usr/bin/env bash
# Follows docs/your-engine.md word for word in a new repository.
set -euo pipefail

.ci/apt-install gcc libc6-dev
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
