#!/usr/bin/env bash
# Builds two revisions of plyline and fails if the new one is weaker in any game.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: scripts/regress.sh BASE [NEW]

NEW is HEAD unless given. Only commits are played; the working tree gives the referee alone.
Exits 0 if no game got weaker, 1 if one did, 2 on an error, 3 if undecided, 4 if NEW forfeited.

Settings, from the environment:
  GAMES        specs, set apart by spaces     tictactoe connect othello quarto isolation
  SOLVED       games also gated by `audit`    tictactoe
  LIMIT        settings for both engines      nodes=5000
  ELO0, ELO1   normalized Elo bounds          -10, 0
  ERROR_RATE   shared out among the games     0.05
  MIN_SCORE    for games with few openings    0.5
  MAX_GAMES    for each game                  60000
  SEED         fixes the openings             1
  CONCURRENCY  games at once                  the number of processors
  OUT          journals and reports           a new folder in target/regress
  REFEREE      a plyline-referee to use       one built from this script's checkout
TEXT
}

case ${1-} in -h | --help) usage && exit 0 ;; esac
(($# == 1 || $# == 2)) || { usage >&2 && exit 2; }
# Exit 1 must mean "weaker" and nothing else.
set -E
trap 'exit 2' ERR

read -ra games <<<"${GAMES:-tictactoe connect othello quarto isolation}"
read -ra limit <<<"${LIMIT:-nodes=5000}"
# By default tic-tac-toe is audited, if it is played.
[[ " ${games[*]} " == *" tictactoe "* ]] && usually_solved=tictactoe || usually_solved=
read -ra solved <<<"none ${SOLVED-$usually_solved}"
seed=${SEED:-1} error_rate=${ERROR_RATE:-0.05}

# Both builds share a target folder, so that the dependencies are compiled once.
cache=$(git rev-parse --show-toplevel)/target/regress
mkdir -p "$cache"
out=${OUT:-$(mktemp -d "$cache/run-XXXXXX")}
if [[ -z ${REFEREE-} ]]; then
    cargo build --release --locked --quiet --bin plyline-referee \
        --manifest-path "$(dirname "$0")/../Cargo.toml" --target-dir "$cache/build"
    REFEREE=$cache/build/release/plyline-referee
fi
echo "Reports go to $out" >&2

# shellcheck disable=SC2016 # The build's shell expands it.
PLYLINE_TARGET=$cache/build exec "$REFEREE" regress "$@" --out "$out" --run ./plyline \
    --build 'cargo build --release --locked --bin plyline --target-dir "$PLYLINE_TARGET" && cp "$PLYLINE_TARGET/release/plyline" .' \
    "${games[@]/#/--game=}" "${solved[@]/#/--audit=}" --each "${limit[@]}" option.Hash=4 "option.Seed=$seed" \
    --sprt "elo0=${ELO0:--10}" "elo1=${ELO1:-0}" "alpha=$error_rate" "beta=$error_rate" \
    --fallback-score "${MIN_SCORE:-0.5}" --games "${MAX_GAMES:-60000}" --seed "$seed" \
    --concurrency "${CONCURRENCY:-$(getconf _NPROCESSORS_ONLN)}"
