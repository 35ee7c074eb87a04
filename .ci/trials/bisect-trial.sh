#!/usr/bin/env bash
# Runs bisect with 20 seeds, and history, on 30 commits of which one loses 50 Elo and three do not build.
#
# usage: .ci/trials/bisect-trial.sh [FOLDER_OF_BINARIES [FLAG_OF_BISECT...]]    (target/release)
# Needs git, cc and jq.
set -euo pipefail

referee=$(realpath "${1:-target/release}")/plyline-referee
source=$(dirname "$(realpath "$0")")/dice.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache
git init --quiet "$work/repository"
cd "$work/repository"

# Each commit throws other numbers, so no two play alike and every test has to be won by statistics.
# Spoiling 143 throws in 1,000 gives a score of 42.85%, which is 50 Elo.
cp "$source" .
for number in {1..30}; do
    {
        echo "#define SALT $number"
        echo "#define SPOILT_IN_1000 $((number >= 19 ? 143 : 0))"
        case $number in 8 | 16 | 23) echo "#error broken" ;; esac
    } >commit.h
    git add .
    git -c user.name=trial -c user.email=trial@example.org commit --quiet --message "Commit $number"
    git tag "c$number"
done

flags=(--build 'cc -o dice dice.c' --run ./dice --game generic --each proto=ugi nodes=1)
right=0
for seed in {1..20}; do
    "$referee" bisect c1 c30 "${flags[@]}" --seed "$seed" "${@:2}" --json ../bisect.json >../log 2>&1 || true
    [[ $(jq --raw-output .first_bad ../bisect.json) != "$(git rev-parse c19)" ]] || ((++right))
    echo "Seed $seed, $(jq '[.tests[].games[].games] | add' ../bisect.json) games: $(tail -n 1 ../log)"
done
echo "bisect named the right commit for $right of 20 seeds."

"$referee" history c1..c30 "${flags[@]}" --games 2000 --json ../history.json | tail -n 32
step=$(jq 'def mean: map(.elo | numbers) | add / length; .commits | (.[18:] | mean) - (.[1:18] | mean)' ../history.json)
echo "history shows a step of $step Elo."
jq --exit-status --null-input "$right >= 19 and -60 < $step and $step < -40" >/dev/null
