#!/usr/bin/env bash
# The steps of action.yml. Its inputs come in the environment, so that none is read as code.
set -euo pipefail
source=$(cd "$(dirname "$0")/../../.." && pwd)

# Puts in folder $1 the referee of the release that the Action was named by, if it has one that runs here.
download() {
    local target
    case $(uname -sm) in
    'Linux x86_64') target=x86_64-unknown-linux-gnu ;;
    'Linux aarch64') target=aarch64-unknown-linux-gnu ;;
    'Darwin arm64') target=aarch64-apple-darwin ;;
    *) return 1 ;;
    esac
    [[ ${RELEASE-} == v* ]] && mkdir -p "$1" &&
        curl --fail --silent --show-error --location --retry 3 --max-time 300 \
            "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$RELEASE/plyline-$target.tar.gz" |
        tar -xzf - -C "$1" && "$1/plyline-referee" --version
}

case $1 in
identify)
    checksum=$(cd "$source" && find Cargo.lock Cargo.toml src -type f -exec cksum {} + | sort | git hash-object --stdin)
    echo "checksum=$checksum" >>"$GITHUB_OUTPUT"
    ;;
install)
    download "$RUNNER_TEMP/plyline/bin" ||
        cargo install --locked --force --path "$source" --bin plyline-referee --root "$RUNNER_TEMP/plyline"
    ;;
play)
    base=${BASE:?this event has no pull request, so give the input "base"}
    # A checkout has only its own commit, unless it was asked for more.
    if ! git rev-parse --verify --quiet --end-of-options "$base^{commit}" >/dev/null; then
        git fetch --quiet --no-tags --depth=1 --end-of-options origin "${base#origin/}"
        base=$(git rev-parse FETCH_HEAD)
    fi
    read -rd '' -a games <<<"${GAMES-}" || true
    words=$(xargs printf '%s\n' <<<"${FLAGS-}")
    flags=()
    while IFS= read -r word; do [[ -z $word ]] || flags+=("$word"); done <<<"$words"
    [[ ${FLAGS-} == *--concurrency* ]] || flags+=(--concurrency "$(getconf _NPROCESSORS_ONLN)")
    XDG_CACHE_HOME=$RUNNER_TEMP/plyline-cache exec "$RUNNER_TEMP/plyline/bin/plyline-referee" regress "$base" \
        ${BUILD:+"--build=$BUILD"} --run="$RUN" "${games[@]/#/--game=}" "${flags[@]}" \
        --out "$RUNNER_TEMP/regress-reports" --markdown "$GITHUB_STEP_SUMMARY"
    ;;
esac
