#!/usr/bin/env bash
# Puts the referee through a match, a crash, a timeout, Ctrl-C and a kill, on Linux and then under Wine.
# Both must play the same games, give the same exit codes, and leave no process behind.
#
# usage: .ci/trials/wine-trial.sh FOLDER_FOR_LINUX FOLDER_FOR_WINDOWS
# The folders hold both programs, built from one commit. cross-build.sh makes the second.
set -euo pipefail

trials=$(dirname "$(realpath "$0")")
"$trials/../apt-install" gcc-mingw-w64-x86-64-win32 jq procps wine wine64
work=$(mktemp -d)
# A crash must not wait for Wine's debugger.
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES=winedbg.exe=d

# The ids of the running engines and their children. Each has the trial's folder in its command line.
engines() {
    pgrep --full "^[^ ]*${work##*/}.(linux|windows).(plyline|unruly)(\.exe)?( |$)" || true
}

clean_up() {
    engines | xargs --no-run-if-empty kill -KILL
    wineserver --kill || true
    wineserver --wait
    rm -rf "$work"
}
trap clean_up EXIT

fail() {
    echo "$platform: $*" >&2
    tail -n 20 out >&2
    exit 1
}

# Waits up to a minute for a command to succeed.
await() {
    for _ in {1..600}; do
        "$@" && return
        sleep 0.1
    done
    fail "this never came true: $*"
}

engines_number() { (($(engines | wc -l) == $1)); }

# The games of a journal, without what was measured.
games() {
    jq --slurp --compact-output \
        'map(select(has("index"))) | sort_by(.index)[] | {index, first, moves, result, reason, nodes}' "$1"
}

# Starts a match in the background. With job control on, the shell does not make it ignore Ctrl-C.
start() {
    set -m
    "${referee[@]}" match "$@" </dev/null >out 2>&1 &
    set +m
}

# Waits for the match, which must exit with this code and leave no process.
finish() {
    local status=0
    wait $! 2>/dev/null || status=$?
    ((status == $2)) || fail "$1 exited with $status, not $2"
    await engines_number 0
    echo "$platform: $1 exited with $status and left no process"
}

try() {
    local first=(--game connect --seed 1 --engine "${folder}plyline --hash 1" name=fair nodes=200)
    local unruly=(name=unruly proto=ugi)

    # Unless a child outlives its engine when there is no referee, the checks below prove nothing.
    { "${launcher[@]}" "${folder}unruly$suffix" crash <<<go || true; } >out 2>&1
    await engines_number 1
    engines | xargs kill -KILL

    start "${first[@]}" --engine "${folder}plyline --hash 1" name=other nodes=50 --concurrency 2 \
        --games 40 --journal match.jsonl --json match.json --html match.html
    finish 'a match' 0
    jq --exit-status '.games == 40' match.json >/dev/null || fail 'the summary lacks games'

    start "${first[@]}" --engine "${folder}unruly crash" "${unruly[@]}" nodes=1 --games 2 --journal crash.jsonl
    finish 'a crash' 4
    (($(grep -c '"reason":"crash".*last words' crash.jsonl) == 2)) || fail 'two crashes are not on record'

    start "${first[@]}" --engine "${folder}unruly hang" "${unruly[@]}" movetime=500 --games 2 --journal timeout.jsonl
    finish 'a timeout' 4
    (($(grep -c '"reason":"timeout"' timeout.jsonl) == 2)) || fail 'two timeouts are not on record'

    local held=("${first[@]}" --engine "${folder}unruly resign" "${unruly[@]}" nodes=1 --stall 1000)
    touch hold
    start "${held[@]}" --games 12 --journal resumed.jsonl
    await engines_number 3
    "${referee[@]}" match --journal resumed.jsonl --resume >second 2>&1 || true
    grep --quiet 'in use by another match' second || fail "a second referee said: $(<second)"
    kill -INT $!
    finish 'Ctrl-C' 130
    grep --quiet 'Add --resume' out || fail 'Ctrl-C killed the referee before it could report'
    (($(games resumed.jsonl | wc -l) == 5)) || fail 'the journal does not hold the five finished games'
    rm hold
    # The resume must mend a torn last line, and then play as if it had never been stopped.
    printf '{"index":' >>resumed.jsonl
    start --journal resumed.jsonl --resume --games 16
    finish 'the resume' 0
    start "${held[@]}" --games 16 --journal unbroken.jsonl
    finish 'the same match unbroken' 0
    cmp <(games resumed.jsonl) <(games unbroken.jsonl) || fail 'the resume played other games'

    start "${first[@]}" --engine "${folder}unruly hang" "${unruly[@]}" nodes=1 --stall 1000
    await engines_number 3
    kill -KILL $!
    finish 'a killed referee' 137
}

mkdir "$work/linux" "$work/windows"
cp "$1"/plyline{,-referee} "$work/linux"
cp "$2"/plyline{,-referee}.exe "$work/windows"
cc -o "$work/linux/unruly" "$trials/unruly.c"
x86_64-w64-mingw32-gcc -o "$work/windows/unruly.exe" "$trials/unruly.c"
x86_64-w64-mingw32-gcc -shared -o "$work/windows/bcryptprimitives.dll" "$trials/process_prng.c"

cd "$work/linux"
platform=Linux launcher=() suffix='' folder=$PWD/
referee=(./plyline-referee)
try

cd "$work/windows"
# The server is kept running, since it could otherwise take stray processes with it when it exits.
mkdir "$WINEPREFIX"
wineserver --persistent
wineboot --init >out 2>&1
platform=Wine launcher=(wine) suffix=.exe folder="Z:${PWD//\//\\}\\"
referee=(wine plyline-referee.exe)
try
start --games 2 --each nodes=1 --journal twice --log TWICE
finish 'one new file under two spellings' 2
grep --quiet 'two purposes' out || fail 'the two spellings were taken for two files'

for journal in {match,crash,timeout,resumed}.jsonl; do
    diff <(games "../linux/$journal") <(games "$journal")
done
echo 'Wine played the same games as Linux.'
