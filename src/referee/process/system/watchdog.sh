#!/bin/sh
# Reads "add NAME ID" and "remove NAME" for each engine's process group. When the input ends, the
# referee has died: kills those groups, and every process that has the mark $1 in its environment.
trap '' HUP INT QUIT TERM

while read -r change name id; do
    case $change in
    add) export "group_$name=$id" ;;
    remove) unset "group_$name" ;;
    esac
done

for id in $(env | sed -n 's/^group_.*=//p'); do
    kill -s KILL -- "-$id"
done

# One pass is not enough: a process may start another before it is killed, and shows no environment
# in the middle of an exec.
for _ in 1 2 3 4 5 6 7 8; do
    marked=$(grep -lsF "$1" /proc/[0-9]*/environ | cut -d / -f 3)
    [ -n "$marked" ] || sleep 0.1
    for id in $marked; do
        kill -s KILL "$id"
    done
done
