#!/usr/bin/env bash
# Replays the published tables of the classic agents through the referee, as docs/agents.md shows them.
#
#   scripts/bench/baselines.sh [isolation|territory|quarto|othello|mcts|branching|lms|connect]...
#
# With no argument it plays them all. BIN is the folder of the two programs (default: it builds them),
# CONCURRENCY the games at once (default 1), and PERCENT the share of the games to play (default 100).
set -euo pipefail

if [[ -z ${BIN:-} ]]; then
    cd "$(dirname "$(realpath "$0")")/../.."
    cargo build --release --quiet
    BIN=target/release
fi
BIN=$(cd "$BIN" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

EVALUATORS=(hybrid stability corner mobility parity static)

# play GAME GAMES OPENINGS AGENT OPPONENT [FLAG...]: leaves the games in games.jsonl and their summary in summary.json.
play() {
    local game=$1 pairs=$((($2 * ${PERCENT:-100} + 199) / 200)) openings=$3 agent=$4 opponent=$5 engine
    engine="'$BIN/plyline' --hash 16"
    shift 5
    rm -f games.jsonl
    "$BIN/plyline-referee" match --game "$game" --games $((2 * pairs)) --openings "$openings" \
        --seed 1 --concurrency "${CONCURRENCY:-1}" --margin 5000 --journal games.jsonl --json summary.json \
        --engine "$engine" name=agent "option.Agent=$agent" \
        --engine "$engine" name=opponent "option.Agent=$opponent" "$@" >referee.log || {
        # Exits 1 and 3 are an SPRT's verdicts.
        (($? % 2 == 1)) || { cat referee.log >&2 && exit 1; }
    }
}

# field NAME: its value in the last summary.
field() {
    grep -Eo -m1 "\"$1\": ?[^,]*" summary.json | head -1 | sed -E 's/.*: ?//; s/"//g'
}

percent() {
    awk "BEGIN { printf \"%.1f%%\", 100 * ($1) / ($2) }"
}

score() {
    percent "$(field wins) + $(field draws) / 2" "$(field games)"
}

# share SIDE RESULT: how many of the agent's games as `first` or `second` had that result.
share() {
    local games
    games=$(grep "\"$1\":\"agent\"" games.jsonl)
    percent "$(grep -c "\"result\":\"$2\"" <<<"$games" || true)" "$(wc -l <<<"$games")"
}

# row CELL...: a row of a Markdown table.
row() {
    printf '| %s ' "$@"
    echo '|'
}

heading() {
    echo
    row "$@"
    printf '|---%.0s' "$@"
    echo '|'
}

# isolation_row GAMES OPENINGS AGENT OPPONENT
isolation_row() {
    # The depth only stands in for the referee's default time: every spec has a lower limit of its own.
    play isolation "$@" --each depth=99
    row "$3" "$4" "$(field games)" "$(score)" "$(share first p1win)" "$(share second p2win)"
}

isolation() {
    local minimax=minimax:eval=moves,depth=3
    heading Agent Opponent Games Score "As first" "As second"
    isolation_row 2000 random:2 greedy random
    isolation_row 2000 random:2 "$minimax" random
    isolation_row 2000 random:2 "$minimax" greedy
    for agent in greedy:eval=shared{,\,mirror=true}; do
        for opponent in random "$minimax" greedy; do
            isolation_row 2000 random:2 "$agent" "$opponent"
        done
    done
    heading "After c3 and any placement" Opponent Games Score "As first" "As second"
    printf 'c3 %s\n' {a..k}{1..9} | grep -vx 'c3 c3' >placements.txt
    isolation_row 196 placements.txt greedy:eval=shared "$minimax"
}

territory() {
    heading Agent Opponent Games Score "As first" "As second"
    isolation_row 400 random:2 minimax:eval=territory,depth=7 minimax:eval=moves,depth=7
    isolation_row 400 random:2 minimax:eval=territory,depth=4 minimax:eval=moves,depth=11
}

quarto() {
    heading Placing Giving Games "Wins against random"
    for rules in random/{tree,montecarlo,greedy} {rl,greedy}/{random,greedy}; do
        play quarto 10000 none "policy:place=${rules%/*},give=${rules#*/}" random
        row "${rules%/*}" "${rules#*/}" "$(field games)" "$(percent "$(field wins)" "$(field games)")"
    done
}

othello() {
    heading "Score at depth 5 against" "${EVALUATORS[@]:1}"
    for ((a = 0; a < ${#EVALUATORS[@]} - 1; a++)); do
        local cells=()
        for ((b = 1; b < ${#EVALUATORS[@]}; b++)); do
            cells[b]=
            if ((b > a)); then
                play othello 200 random:6 "minimax:eval=${EVALUATORS[a]}" "minimax:eval=${EVALUATORS[b]}" --each depth=5
                cells[b]=$(score)
            fi
        done
        row "${EVALUATORS[a]}" "${cells[@]}"
    done
}

mcts() {
    heading "mcts against minimax with" Games Score
    for evaluator in "${EVALUATORS[@]}"; do
        play othello 100 random:6 mcts "minimax:eval=$evaluator" --each movetime=20
        row "$evaluator" "$(field games)" "$(score)"
    done
}

# nodes AGENT DEPTH: the mean logarithm of the nodes that it takes to search each of the positions.
nodes() {
    sed "s/.*/newgame\nposition fen &\ngo depth $2/" positions.txt | "$BIN/plyline" --hash 16 --agent "$1" |
        awk '/^info/ { sub(/.* nodes /, ""); nodes = $1 } /^bestmove/ { sum += log(nodes); n++ } END { print sum / n }'
}

branching() {
    "$BIN/plyline-referee" openings --game othello --openings random:20 --count 40 --seed 1 --out positions.txt >/dev/null
    heading Agent "Nodes at depth 9" "Growth a ply, depth 5 to 9"
    for agent in minimax:eval=hybrid,driver={alphabeta,mtdf},lmr={false,true}; do
        local shallow deep
        shallow=$(nodes "$agent" 5) deep=$(nodes "$agent" 9)
        row "$agent" "$(awk "BEGIN { printf \"%.0f | %.2f\", exp($deep), exp(($deep - $shallow) / 4) }")"
    done
}

lms_row() {
    play tictactoe 10000 none "$2" random
    row "$1" "$(score)" "$(share first p2win)" "$(share second p1win)"
}

lms() {
    play tictactoe 1000 none best random
    mv games.jsonl teacher.jsonl
    heading Weights "Score against random" "Lost as first" "Lost as second"
    lms_row "Published, with a teacher" lms:weights=10.4/0.4/6.1/-2.9/-8.6/66.8/-90.5
    lms_row "Published, without" lms:weights=15.2/1.3/-1.8/2.0/-2.2/83.3/-69.9
    for seed in {1..5}; do
        "$BIN/plyline" train lms --seed "$seed" --teacher teacher.jsonl --out lms.json &>train.log
        lms_row "Seed $seed, with a teacher" lms:model=lms.json
        "$BIN/plyline" train lms --seed "$seed" --out lms.json &>train.log
        lms_row "Seed $seed, without" lms:model=lms.json
    done
}

connect() {
    local classic=minimax:eval=runs,depth=4
    heading Seed Seconds Result "SPRT against the defaults" Games Score
    for seed in {1..5}; do
        local began=$SECONDS weights
        "$BIN/plyline" train connect-ga --seed "$seed" --out runs.json &>train.log
        weights="$((SECONDS - began)) | $(grep ^weights train.log)"
        play connect 100000 random:8 "$classic,model=runs.json" "$classic" --each depth=4 --sprt elo0=0 elo1=20
        row "$seed" "$weights" "$(field verdict)" "$(field games)" "$(score)"
    done
}

tables=(isolation territory quarto othello mcts branching lms connect)
for table in "${@:-${tables[@]}}"; do
    [[ " ${tables[*]} " == *" $table "* ]] || { echo "unknown table $table (choices: ${tables[*]})" >&2 && exit 2; }
    "$table"
done
