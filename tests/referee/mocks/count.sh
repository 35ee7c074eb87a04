#!/bin/sh
# Plays the game of pile.sh over UCI, UAI or GTP, and always takes One. $1 names an oddity.
oddity=${1-} score=0 line="One One" guess=One
case $oddity in
gloomy) score=-500 ;;
dreamer) line="One One Three One" ;;
wrong) guess=Two ;;
wild) guess=Three ;;
esac

while read -r command first _; do
    case $command in
    uci | uai) printf 'option name Ponder type check default false\n%sok\n' "$command" ;;
    isready) echo readyok ;;
    go | ponderhit | stop)
        [ "$first" = ponder ] && continue
        echo "info depth 1 seldepth 4 nodes 7 score cp $score pv $line"
        [ "$command" = stop ] && echo "bestmove Three" || echo "bestmove One ponder $guess"
        ;;
    genmove) printf '= ONE\n\n' ;;
    protocol_version | name | boardsize | clear_board | time_* | play) printf '=\n\n' ;;
    komi | set_game) printf '? unknown command\n\n' ;;
    quit) exit ;;
    esac
done
