#!/usr/bin/env bash
# Asks the arbiter for chess about positions whose answers are known, and lets it judge Stockfish.
set -euo pipefail

.ci/apt-install stockfish
pip install --quiet chess
PATH=${BINARIES:-$PWD/target/release}:$PATH:/usr/games
arbiter=scripts/chess_arbiter.py

# usage: ask GAME QUERY POSITION... Prints the answer in the last position.
ask() {
    {
        echo "setoption name Game value $1"
        printf 'position %s\n' "${@:3}"
        echo "query $2"
    } | python $arbiter | cut -d ' ' -f 2-
}

result() { test "$(ask chess result "${@:2}")" = "$1"; }
count() { test "$(ask "$2" moves "${@:3}" | wc -w)" = "$1"; }

# These are the published perft counts at depth 1.
count 20 chess startpos
count 48 chess 'fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1'
count 21 fischerandom 'fen bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9'
# In Chess960, the king castles by moving onto its rook.
ask chess moves 'fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1' | grep -w e1g1 >/dev/null
ask fischerandom moves 'fen 4k3/8/8/8/8/8/8/4K2R w H - 0 1' | grep -w e1h1 >/dev/null

mate='startpos moves f2f3 e7e5 g2g4 d8h4' shuffle='g1f3 g8f6 f3g1 f6g8'
result p2win "$mate"
result none "$mate" 'startpos moves f2f3 e7e5 g2g3 d8h4'
result draw 'fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1'
result none "startpos moves $shuffle"
result draw "startpos moves $shuffle $shuffle"
result draw 'fen 7k/8/6K1/8/8/8/8/N7 w - - 0 1'
result none 'fen 7k/8/6K1/8/8/8/8/R7 w - - 98 80 moves a1a2'
result draw 'fen 7k/8/6K1/8/8/8/8/R7 w - - 99 80 moves a1a2'
# A mate outranks the fifty-move rule.
result p1win 'fen 7k/8/6K1/8/8/8/8/R7 w - - 99 80 moves a1a8'

for bad in 'startpos moves e2e5' 'startpos moves 0000' 'fen 8/8/8/8/8/8/8/8 w - - 0 1' fen; do
    if message=$(ask chess result "$bad" 2>&1) || [[ $message == *Traceback* ]]; then
        echo "position $bad was not refused in plain words: $message" >&2
        exit 1
    fi
done

plyline-referee -engine name=more nodes=2000 -engine name=less nodes=100 -each cmd=stockfish -rounds 1 \
    --arbiter "python $arbiter"
