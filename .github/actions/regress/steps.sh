#!/usr/bin/env bash
# The steps of action.yml. Its inputs come in variables named PLYLINE_ACTION_*, so that none is read as code.
set -euo pipefail

fail() {
    echo "error: $*" >&2
    exit 2
}

plyline_source() {
    cd "$(dirname "$0")/../../.." && pwd
}

# Puts in folder $1 the referee of the release that the Action was named by, if it has one that runs here.
download() {
    local target release=${PLYLINE_ACTION_RELEASE-}
    case $(uname -sm) in
    'Linux x86_64') target=x86_64-unknown-linux-gnu ;;
    'Linux aarch64') target=aarch64-unknown-linux-gnu ;;
    'Darwin arm64') target=aarch64-apple-darwin ;;
    *) return 1 ;;
    esac
    [[ $release == v* ]] && mkdir -p "$1" &&
        curl --fail --silent --show-error --location --retry 3 --max-time 300 \
            "$GITHUB_SERVER_URL/$PLYLINE_ACTION_REPOSITORY/releases/download/$release/plyline-$target.tar.gz" |
        tar -xzf - -C "$1" && "$1/plyline-referee" --version
}

# Compiles the referee into folder $1, whatever Rust the job has chosen for its own engine.
compile() {
    local source needed present
    source=$(plyline_source)
    # Outside the checkout, its rust-toolchain.toml and .cargo/config.toml do not apply.
    cd "$RUNNER_TEMP"
    unset RUSTFLAGS CARGO_BUILD_TARGET
    needed=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$source/Cargo.toml")
    present=$(rustc --version | cut -d ' ' -f 2) || present=0
    if ! printf '%s\n' "$needed" "$present" | sort -C -V; then
        rustup toolchain install "$needed" --profile minimal --no-self-update
        export RUSTUP_TOOLCHAIN=$needed
    fi
    cargo install --locked --force --path "$source" --bin plyline-referee --root "$1"
}

is_shallow() {
    [[ $(git rev-parse --is-shallow-repository) == true ]]
}

commit_of() {
    git rev-parse --verify --quiet --end-of-options "$1^{commit}"
}

# Fetches the revisions after $1, with $1 commits of history. A whole clone is never made shallow.
fetch() {
    local depth=$1
    shift
    if is_shallow; then
        git fetch --quiet --no-tags --depth="$depth" --end-of-options origin "$@"
    else
        git fetch --quiet --no-tags --end-of-options origin "$@"
    fi
}

# The depth that git takes to mean all of history.
ALL_HISTORY=2147483647

# Prints the commit that revision $1 names. A checkout has only its own commit, so this fetches
# the branch, tag or commit, and as much history as a suffix such as ~3 needs.
resolve() {
    local name=${1%%[~^]*} tip depth
    local suffix=${1#"$name"}
    commit_of "$1" && return
    if ! tip=$(commit_of "$name"); then
        fetch 1 "${name#origin/}" || fail "the base $1 is not in the repository"
        tip=$(commit_of FETCH_HEAD)
    fi
    for depth in 2 32 $ALL_HISTORY; do
        commit_of "$tip$suffix" && return
        fetch "$depth" "$tip"
    done
    commit_of "$tip$suffix" || fail "the base $1 is not in the repository"
}

# Prints the commit that differs from the checkout by the pull request's changes alone.
#
# The event's own base may be older than that. Whatever others have gained since would then be
# counted for the pull request, and could hide a loss.
base_of_pull_request() {
    local base=$PLYLINE_ACTION_PULL_BASE head=$PLYLINE_ACTION_PULL_HEAD first second
    # The commit's own text names its parents even in a shallow checkout.
    read -rd '' first second < <(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p') || true
    if [[ $second == "$head" ]]; then
        resolve "$first"
        return
    fi
    # The job has checked out the pull request's own branch, and not GitHub's merge of it.
    fetch $ALL_HISTORY "$base" "$head"
    git merge-base --is-ancestor "$head" HEAD ||
        fail 'the checkout does not hold the pull request; check it out, or give the input "base"'
    git merge-base "$base" HEAD
}

choose_base() {
    local given=${PLYLINE_ACTION_BASE-} of_event=${PLYLINE_ACTION_PULL_BASE-}
    if [[ -n $given && $given != "$of_event" ]]; then
        resolve "$given"
    elif [[ -n $of_event ]]; then
        base_of_pull_request
    else
        fail 'this event has no pull request, so give the input "base"'
    fi
}

# Whether these flags of `regress` set the concurrency, themselves or in their --config file.
sets_concurrency() {
    local config=
    while (($#)); do
        case $1 in
        --concurrency | --concurrency=*) return 0 ;;
        --config) config=${2-} ;;
        --config=*) config=${1#*=} ;;
        esac
        shift
    done
    [[ -f $config ]] && grep -Eq "^[^[:alnum:]#]*concurrency[\"']?[[:space:]]*=" "$config"
}

# The arguments are collected in "$@", since a variable could overwrite one that the job exports.
play() {
    set -- "$(choose_base)"
    [[ -n $1 ]] || exit 2
    set -- "$@" --run="$PLYLINE_ACTION_RUN" ${PLYLINE_ACTION_BUILD:+"--build=$PLYLINE_ACTION_BUILD"}
    read -rd '' -a PLYLINE_ACTION_LIST <<<"$PLYLINE_ACTION_GAMES" || true
    set -- "$@" "${PLYLINE_ACTION_LIST[@]/#/--game=}"
    PLYLINE_ACTION_WORDS=$(xargs printf '%s\n' <<<"${PLYLINE_ACTION_FLAGS-}")
    while IFS= read -r PLYLINE_ACTION_WORD; do
        [[ -z $PLYLINE_ACTION_WORD ]] || set -- "$@" "$PLYLINE_ACTION_WORD"
    done <<<"$PLYLINE_ACTION_WORDS"
    sets_concurrency "$@" || set -- "$@" --concurrency "$(getconf _NPROCESSORS_ONLN)"
    # The builds and the engines are to see the job's environment, and nothing of ours.
    unset "${!PLYLINE_ACTION_@}"
    exec "$RUNNER_TEMP/plyline/bin/plyline-referee" regress "$@" \
        --out "$RUNNER_TEMP/regress-reports" --markdown "$GITHUB_STEP_SUMMARY"
}

case $1 in
identify)
    checksum=$(cd "$(plyline_source)" && find Cargo.lock Cargo.toml src -type f -exec cksum {} + | sort | git hash-object --stdin)
    echo "checksum=$checksum" >>"$GITHUB_OUTPUT"
    echo "openings=${XDG_CACHE_HOME:-$HOME/.cache}/plyline/openings" >>"$GITHUB_OUTPUT"
    ;;
install) download "$RUNNER_TEMP/plyline/bin" || compile "$RUNNER_TEMP/plyline" ;;
play) play ;;
esac
