#!/usr/bin/env bash
# The steps of action.yml. Its inputs come in the environment, so that none is read as code.
set -euo pipefail
source=$(cd "$(dirname "$0")/../../.." && pwd)

case $1 in
identify)
    checksum=$(cd "$source" && find Cargo.lock Cargo.toml src -type f -exec cksum {} + | sort | git hash-object --stdin)
    echo "checksum=$checksum" >>"$GITHUB_OUTPUT"
    ;;
install)
    cargo install --locked --path "$source" --bin plyline-referee --root "$RUNNER_TEMP/plyline"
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
