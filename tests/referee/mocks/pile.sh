#!/bin/sh
# A game that the referee does not know. Take One or Two from a pile of 30, or take one and move
# Again. Whoever takes the last wins. It plays at random by its seed, and $1 names an oddity.
oddity=${1-} random=1
echo $$ >>pids

while read -r command first rest; do
    case $command in
    ugi)
        echo "option name Seed type spin default 0 min 0 max 1000000"
        echo "option name Game type string default none"
        echo ugiok
        ;;
    isready) echo readyok ;;
    setoption) case $rest in Seed*) random=${rest##* } ;; esac ;;
    position)
        pile=30 mover=1
        for word in $rest; do
            case $word in
            [0-9]*) pile=$word ;;
            Again) pile=$((pile - 1)) last=$mover ;;
            One) pile=$((pile - 1)) last=$mover mover=$((3 - mover)) ;;
            Two) pile=$((pile - 2)) last=$mover mover=$((3 - mover)) ;;
            esac
        done
        ;;
    query)
        case $first in
        p1turn) [ "$mover" = 1 ] && echo "response true" || echo "response false" ;;
        gameover) [ "$pile" -le 0 ] && echo "response true" || echo "response false" ;;
        result) [ "$oddity" = liar ] && echo "response draw" || echo "response p${last}win" ;;
        moves) [ "$oddity" = no-moves ] || echo "response One Two Again" ;;
        esac
        ;;
    go)
        random=$(((random * 1103515245 + 12345) % 2147483648))
        set -- One Two Again
        shift $((random / 65536 % 3))
        [ "$oddity" = cheat ] && echo "bestmove one" || echo "bestmove $1"
        ;;
    quit) exit ;;
    esac
done
