#!/bin/sh
# Reads "add ID" and "remove ID" for each engine's process group. When the input ends, the referee
# has died: kills those groups, and every process that has the mark $1 in its environment.
trap '' HUP INT QUIT TERM

while read -r change id; do
    case $change in
    add) export "group_$id=1" ;;
    remove) unset "group_$id" ;;
    esac
done

for id in $(env | sed -n 's/^group_\([0-9]*\)=1$/\1/p'); do
    kill -s KILL -- "-$id"
done

# A process may start another before it is killed, so one pass is not enough.
for _ in 1 2 3 4 5 6 7 8; do
    marked=$(grep -lsF "$1" /proc/[0-9]*/environ | cut -d / -f 3)
    [ -n "$marked" ] || break
    for id in $marked; do
        kill -s KILL "$id"
    done
done
