#!/bin/sh
# Runs the engine given after $1, and bends one rule of the protocol on the way in or out.
defect=$1
shift

losing_reply() {
    case $1 in a2 | b1) echo c3 ;; b3 | c2) echo a1 ;; *) echo b1 ;; esac
}

to_engine() {
    games=0 first=
    while IFS= read -r line; do
        case $defect:$line in
        ignores-stop:stop | no-queries:query* | ignores-fen:"position fen"*) continue ;;
        ignores-quit:quit) exec sleep 600 ;;
        ignores-movetime:"go movetime 50") line="go infinite" ;;
        ends-infinite:"go infinite") printf 'go depth 1\nstop\n' && continue ;;
        ignores-searchmoves:*searchmoves*) line="go depth 1" ;;
        # Like GRhino, it refuses to be told a pass. Our engine then passes by itself.
        refuses-pass:"play "*" pass") line="no_such_command" ;;
        refuses-moves:"play "*) line="no_such_command" ;;
        # In game 51 of tic-tac-toe it moves second, and any first move has a losing reply.
        careless-once:newgame*) games=$((games + 1)) ;;
        careless-once:"position startpos moves "??) [ $games = 52 ] && first=${line##* } ;;
        careless-once:go*) [ -n "$first" ] && line="go depth 9 searchmoves $(losing_reply "$first")" && first= ;;
        minimal:"go depth 0" | minimal:"go movetime 0") line="go depth -1" ;;
        stranger:name) line=version ;;
        mute:genmove* | mute:go) continue ;;
        esac
        printf '%s\n' "$line"
        [ "$line" != quit ] || return 0
    done
}

from_engine() {
    while IFS= read -r line; do
        case $defect:$line in
        minimal:"id "*) continue ;;
        minimal:ugiok) line="ugiok " ;;
        minimal:bestmove*) line=$(echo "$line" | tr abc ABC | sed s/^Best/best/) ;;
        stranger:"set myname"*) line="set myname stranger" ;;
        trailing-space:ugiok) line="ugiok " ;;
        ponder:bestmove*) line="$line ponder a1" ;;
        banner:"id name"*) echo "Welcome!" ;;
        twice:bestmove*) echo "$line" ;;
        illegal:bestmove*) line="bestmove z9" ;;
        always-moves:"bestmove none") line="bestmove a1" ;;
        wrong-result:"response p"?win | wrong-result:"response draw") line="response none" ;;
        wrong-perft:Nodes*) line="Nodes searched: 1" ;;
        no-info:info\ depth* | no-info:info\ nodes* | no-errors:"info string error"*) continue ;;
        esac
        printf '%s\n' "$line"
    done
}

to_engine | "$@" | from_engine
