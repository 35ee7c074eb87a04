#!/usr/bin/env bash
# Builds two git revisions and fails if the new one is weaker in any game.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: scripts/regress.sh BASE [NEW]

NEW is HEAD unless given. Only commits are built; the working tree is not read or touched.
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
TEXT
}

case ${1-} in -h | --help) usage && exit 0 ;; esac
(($# == 1 || $# == 2)) || { usage >&2 && exit 2; }
# Exit 1 must mean "weaker" and nothing else.
set -E
trap 'exit 2' ERR

read -ra games <<<"${GAMES:-tictactoe connect othello quarto isolation}"
read -ra limit <<<"${LIMIT:-nodes=5000}"
elo0=${ELO0:--10} elo1=${ELO1:-0} min_score=${MIN_SCORE:-0.5}
max_games=${MAX_GAMES:-60000} seed=${SEED:-1}
concurrency=${CONCURRENCY:-$(getconf _NPROCESSORS_ONLN)}
error_rate=$(LC_ALL=C awk -v rate="${ERROR_RATE:-0.05}" -v count=${#games[@]} 'BEGIN { print rate / count }')
readonly probe_games=$((max_games < 400 ? max_games : 400)) least_openings_for_sprt=1000

root=$(git rev-parse --show-toplevel)
cache=$root/target/regress
mkdir -p "$cache"
out=${OUT:-$(mktemp -d "$cache/run-XXXXXX")}
mkdir -p "$out"

# Prints the folder that holds the binaries of revision $1, building them unless they are kept.
build() {
    local tree source
    tree=$(git rev-parse --verify --quiet "$1^{tree}") || { echo "error: $1 is not a revision" >&2 && exit 2; }
    if [[ ! -d $cache/$tree ]]; then
        echo "Building $1" >&2
        source=$(mktemp -d)
        # Fresh modification times make cargo rebuild the package, while it keeps the dependencies.
        git -C "$root" archive "$tree" | tar -xm -C "$source"
        (cd "$source" && CARGO_TARGET_DIR=$cache/build cargo build --release --locked --quiet >&2)
        rm -rf "$source"
        mkdir -p "$cache/$tree.partial"
        cp "$cache"/build/release/{plyline,plyline-referee} "$cache/$tree.partial"
        mv "$cache/$tree.partial" "$cache/$tree"
    fi
    echo "$cache/$tree"
}

base=$(build "$1")
new=$(build "${2:-HEAD}")
referee=$new/plyline-referee

# Plays $game up to $1 games, with the gate in the other arguments, and sets $status.
play() {
    status=0
    "$referee" match --game "$game" --games "$@" --seed "$seed" --concurrency "$concurrency" \
        --engine ./plyline "dir=$new" name=new \
        --engine ./plyline "dir=$base" name=base "max-faults=$max_games" \
        --each "${limit[@]}" option.Hash=4 "option.Seed=$seed" \
        --journal "$stem.jsonl" --resume "${reports[@]}" || status=$?
    ((status != 2 && status <= 4)) || exit "$status"
}

summary_count() {
    sed -n "s/^  \"$1\": \([0-9]*\),\$/\1/p" "$stem.json"
}

played_alike() {
    ((status != 4 && 2 * $(summary_count identical_pairs) == $(summary_count games)))
}

# Whether the engine named $1 never threw away a win or a draw.
is_flawless() {
    "$referee" audit "$stem.jsonl" --gate "$1" --json "$stem.audit-$1.json" || { (($? == 1)) || exit 2; return 1; }
}

lines=() statuses=" "
for game in "${games[@]}"; do
    stem=$out/${game//[^[:alnum:]]/-}
    reports=(--json "$stem.json" --junit "$stem.xml" --html "$stem.html")
    openings=$("$referee" openings --game "$game" --seed "$seed" --count $least_openings_for_sprt 2>/dev/null | wc -l) ||
        { echo "error: $game is not a game that has openings" >&2 && exit 2; }
    if ((openings < least_openings_for_sprt)); then
        gate="score of at least $min_score on its $((openings)) openings"
        play $((2 * openings)) --min-score "$min_score"
    else
        gate="SPRT [$elo0, $elo1], alpha = beta = $error_rate"
        sprt=(--sprt "elo0=$elo0" "elo1=$elo1" "alpha=$error_rate" "beta=$error_rate")
        play "$probe_games" "${sprt[@]}"
        if ((status == 3)) && ! played_alike; then
            play "$max_games" "${sprt[@]}"
        fi
    fi
    verdicts=([0]="pass" [1]="WEAKER" [3]="UNDECIDED" [4]="FAULTS")
    verdict=${verdicts[status]}
    if played_alike; then
        verdict="no change" gate="every pair identical" status=0
        # Its gate was never reached, and a CI page would show that as a failure.
        "$referee" report "$stem.jsonl" --min-score 0.5 "${reports[@]}" >/dev/null
    elif [[ " ${SOLVED-tictactoe} " == *" $game "* ]] && ((status != 4)); then
        # Only a base that plays perfectly at this limit can ask the same of the new build.
        if is_flawless new; then
            gate+="; no blunder"
        elif is_flawless base >/dev/null; then
            verdict=WEAKER gate+="; it blunders, and the base does not" status=1
        else
            gate+="; both blunder at this limit"
        fi
    fi
    lines+=("$(printf '%-12s %-10s %6d games, %s' "$game" "$verdict" "$(summary_count games)" "$gate")")
    statuses+="$status "
done

printf '\n%s against %s at %s; reports are in %s\n' "${2:-HEAD}" "$1" "${limit[*]}" "$out"
printf '%s\n' "${lines[@]}"
for status in 4 1 3; do
    [[ $statuses != *" $status "* ]] || exit $status
done
