#!/bin/sh
# A tic-tac-toe engine that takes the first empty cell, and misbehaves in the way that $1 names.
# Most faults happen once, at the first `go`. Process ids are added to ./pids.
fault=$1
[ "$fault" = exec-again ] && { [ -e pids ] && exec "$0" exec-again || exit; }
echo $$ >>pids

say() {
    if [ "$fault" = messy ]; then
        printf 'caf\351 is not a command\r\n\r\n%s and more\r\n' "$1"
    else
        echo "$1"
    fi
}

first_time() {
    mkdir "once-$fault" 2>/dev/null
}

leave_child() {
    "$@" sleep 600 &
    echo $! >>pids
}

count_living() {
    # One that leaves while the list is read must not be counted beside its successor.
    living=$(while read -r pid; do [ -e "/proc/$pid/cwd" ] && echo "$pid"; done <pids)
    for pid in $living; do [ -e "/proc/$pid/cwd" ] && echo; done | wc -l
}

misbehave() {
    echo "about to go wrong: $fault" >&2
    case $fault in
    crash) exit 3 ;;
    abort) kill -KILL $$ ;;
    crash-leaving-child) leave_child && exit 3 ;;
    close-stdout) exec sleep 600 >&- ;;
    close-stdin) exec sleep 600 <&- ;;
    stop-reading) exec sleep 600 ;;
    endless-info) while :; do echo "info depth 1 nodes 1"; done ;;
    flood) exec yes "neither info nor a move" ;;
    flood-stderr) exec yes "noise" 3>&1 >&2 ;;
    endless-line) exec cat /dev/zero ;;
    late) leave_child && wait ;;
    illegal) move=d4 ;;
    no-move) move= ;;
    bound) say "info depth 5 score cp 26" && say "info depth 6 score mate 3 lowerbound" ;;
    currmove) say "info depth 5 score cp 26" && say "info depth 6 currmove b1" ;;
    await-resume) : >searching && until [ -e resumed ]; do sleep 0.01; done ;;
    resign) move=resign ;;
    hog) (yes | head -c 100000000 && sleep 600) | tail -c 100000000 ;;
    esac
}

case $fault in
children) leave_child && leave_child setsid ;;
hang-with-children) leave_child && leave_child setsid ;;
hang-wrapped)
    leave_child && leave_child setsid && leave_child env -i && leave_child timeout 600
    leave_child setsid "$0" exec-again
    ;;
kill-referee) leave_child env -i && kill -KILL $PPID ;;
cpus) grep Cpus_allowed_list /proc/$$/status >>cpus ;;
dead-on-arrival) echo "cannot find my weights" >&2 && exit 1 ;;
esac

while read -r line; do
    case $line in
    ugi)
        if [ "$fault" = options ]; then
            say "option name Parity type spin default 1 min 0 max 200"
            say "option name Threat type spin default 1 min 0 max 200"
            say "option name Centre type spin default 1 min 0 max 200"
            say "option name Book type check default true"
            say "option name Style type combo default Solid var Solid var Wild"
            say "option name seed type string default 0"
        fi
        say "id name mock" && say ugiok
        ;;
    isready) say readyok ;;
    newgame*) [ "$fault" = never-ready ] && first_time && exec sleep 600 ;;
    position*) position="$line " ;;
    go*)
        for move in a1 b1 c1 a2 b2 c2 a3 b3 c3; do
            case $position in *" $move "*) ;; *) break ;; esac
        done
        case $fault in
        hang*) : >searching && exec sleep 600 ;;
        score=*) say "info depth 1 nodes 7 score cp ${fault#*=}" ;;
        census) [ -e "counted-$$" ] || { : >"counted-$$" && count_living >>census; } ;;
        twice) printf 'bestmove %s\nbestmove %s\n' "$move" "$move" && continue ;;
        *) first_time && misbehave ;;
        esac
        say "bestmove $move"
        ;;
    quit) [ "$fault" = ignore-quit ] && trap '' TERM && exec sleep 600 || exit 0 ;;
    esac
done
