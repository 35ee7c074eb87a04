#!/bin/sh
# A game of one throw each, which the smaller miss wins. A miss is chance, plus the squared
# distance of the options A to D from their best values: 30, 70, -20 and 500.
A=0 B=0 C=0 D=0 Seed=0

while read -r command first name second value _; do
    case $command in
    ugi)
        for name in A B C; do echo "option name $name type spin default 0 min -100 max 100"; done
        echo "option name D type spin default 0 min 0 max 1000"
        echo "option name Seed type spin default 0 min 0 max 1000000"
        echo ugiok
        ;;
    isready) echo readyok ;;
    setoption) export "$name=$value" ;;
    position) x=$second o=$value ;;
    query)
        case $first in
        p1turn) [ -z "$x" ] && echo "response true" || echo "response false" ;;
        gameover) [ -n "$o" ] && echo "response true" || echo "response false" ;;
        result) [ "$x" -lt "$o" ] && echo "response p1win" || echo "response p2win" ;;
        esac
        ;;
    go)
        a=$((A - 30)) b=$((B - 70)) c=$((C + 20)) d=$(((D - 500) / 10))
        echo "bestmove $((a * a + b * b + c * c + d * d + Seed % 2000))"
        ;;
    quit) exit ;;
    esac
done
