#!/usr/bin/env bash
# Plays Debian's Stockfish against itself at two node limits, under fastchess and under our referee,
# by one command line. The moves, the results and the standings must be the same.
#
# usage: .ci/trials/fastchess-trial.sh FOLDER_OF_BINARIES FASTCHESS BOOK.epd [FLAG_OF_BOTH...]
# Needs `pip install chess`.
set -euo pipefail

root=$(dirname "$(realpath "$0")")/../..
referee=$(realpath "$1")/plyline-referee fastchess=$(realpath "$2") book=$(realpath "$3")
"$root/.ci/apt-install" stockfish
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

flags=(-engine name=more nodes=1500 -engine name=less nodes=1000
    -each cmd=/usr/games/stockfish option.Threads=1 option.Hash=1 -openings "file=$book" format=epd
    -rounds 40 -repeat -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05 "${@:4}")
"$fastchess" "${flags[@]}" -pgnout file=theirs.pgn notation=uci min=true >theirs.out
# Our exit code is 1 for an SPRT that fails, and 3 for one that is undecided.
"$referee" "${flags[@]}" -pgnout file=ours.pgn notation=uci min=true --arbiter "$root/scripts/chess_arbiter.py" \
    >ours.out || [[ $? == [13] ]]

# The moves and the result of each game, a word to a line.
moves() {
    grep -v '^\[' "$1" | grep -Eo '\b([a-h][1-8]){2}[nbrq]?\b|(1-0|0-1|1/2-1/2)$'
}

# The lines of results, without the words for how a game ended. The sign of a NaN depends on the CPU.
standings() {
    grep -E '^(Finished game|Results|Elo|LOS|Games|Ptnml|LLR|SPRT)' "$1" | sed 's/ {.*//; s/-nan/nan/g'
}

moves theirs.pgn >theirs.moves
moves ours.pgn | diff theirs.moves -
diff <(standings theirs.out) <(standings ours.out)
standings ours.out | grep -v '^Finished' | tail -n 6
echo "Both runners played the same $(grep -c '^[a-h][1-8]' theirs.moves) moves."
