"""The installed programs, `serve` and the examples."""

import json
import os
import random
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyspiel
import pytest

import plyline

EXAMPLES = Path(__file__).parents[1] / "examples"
OPEN_SPIEL = runpy.run_path(str(EXAMPLES / "open_spiel_bot.py"))


def referee(*arguments):
    command = ["plyline-referee", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def bot(source):
    return [sys.executable, "-c", f"import os, plyline\n{source}"]


def test_the_referee_finds_its_engine_and_passes_its_exit_code_on():
    match = ["match", "--game", "ttt", "--games", "2", "--each", "depth=9"]
    assert referee(*match).returncode == 0
    assert referee(*match, "--min-score", "0.9").returncode in (1, 3)
    assert referee(*match, "--openings", "missing").returncode == 2


@pytest.mark.parametrize(
    ("example", "game"), [("random_bot", "othello"), ("isolation_bot", "isolation:w=5,h=5")]
)
def test_an_example_passes_check_and_plays_without_a_fault(example, game):
    engine = ["--game", game, "--engine", shlex.join([sys.executable, f"{EXAMPLES / example}.py"])]
    checked = referee("check", *engine)
    assert checked.returncode == 0, checked.stdout
    flags = ["--each", "movetime=50", "--margin", "5000", "--games", "100", "--json", "-"]
    played = referee("match", *engine, "--engine", "plyline --agent random", *flags)
    assert [json.loads(played.stdout)[field] for field in ("games", "faults")] == [100, 0]


def test_prints_go_to_standard_error_and_the_function_is_told_its_limits():
    source = """
def choose(board, limits):
    print(limits, 0 < limits.time_left() <= 30_000)
    os.write(1, b"low")
    return "f5"
plyline.serve(choose, name="mine")"""
    commands = "ugi\ngo p1time 60000 p2time 1 p1inc 5 depth 3\n"
    run = subprocess.run(bot(source), input=commands, capture_output=True, text=True, check=True)
    lines = run.stdout.splitlines()
    assert (lines[0], lines[-1]) == ("id name mine", "bestmove f5")
    assert "Hash" not in run.stdout
    assert (
        run.stderr
        == "Limits(movetime=None, clock=60000, increment=5, depth=3, nodes=None) True\nlow"
    )


@pytest.mark.parametrize(
    ("answer", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("'z9'", "is illegal"), ("None", "not None")],
)
def test_a_traceback_reaches_the_fault_report(answer, cause):
    engine = shlex.join(bot(f"plyline.serve(lambda board, limits: {answer})"))
    flags = ["--games", "2", "--margin", "5000", "--json", "-"]
    played = referee("match", "--engine", engine, "name=bot", "--engine", "plyline", *flags)
    stderr = "\n".join(json.loads(played.stdout)["fault_reports"][0]["stderr"])
    assert played.returncode == 4
    assert "Traceback" in stderr and cause in stderr


@pytest.mark.parametrize(
    "name",
    [
        "othello",
        "connect_four",
        "connect_four(rows=5,columns=9,x_in_row=5)",
        "tic_tac_toe",
        "mnk(m=9,n=7,k=5)",
    ],
)
def test_random_games_agree_with_open_spiel_and_our_bot_plays_there(name):
    game, rng = pyspiel.load_game(name), random.Random(1)
    spec, names = OPEN_SPIEL["translate"](game)
    for _ in range(200):
        state, board = game.new_initial_state(), plyline.Board(spec)
        while not state.is_terminal():
            assert sorted(board.legal_moves()) == sorted(names[it] for it in state.legal_actions())
            assert board.turn == "xo"[state.current_player()]
            action = rng.choice(state.legal_actions())
            state.apply_action(action)
            board.play(names[action])
        assert board.result() == {1: "p1win", 0: "draw", -1: "p2win"}[state.returns()[0]]
    bots = [OPEN_SPIEL["PlylineBot"](game), pyspiel.make_uniform_random_bot(1, 1)]
    assert pyspiel.evaluate_bots(game.new_initial_state(), bots, 1)[0] >= 0


def test_the_training_example_learns_to_beat_random_play():
    example = runpy.run_path(str(EXAMPLES / "train_connect4.py"))
    network, batch = example["train"](1000), plyline.Batch("connect", 100)
    rng, results = np.random.default_rng(1), []
    for _ in range(100):
        # The network plays o, which loses more often than not if both sides play at random.
        is_o = batch.observations()[:, -1, 0, 0] == 1
        noise = rng.random((100, 7)) + batch.legal_mask()
        values = np.where(is_o[:, None], example["legal_values"](network, batch), noise)
        rewards, done = batch.step(values.argmax(axis=1))
        results.extend(np.where(is_o, rewards, -rewards)[done])
    assert np.mean(results) > 0.6


def test_the_training_example_is_rated_and_audited_and_keeps_an_earlier_run(tmp_path):
    example = [sys.executable, EXAMPLES / "train_connect4.py", tmp_path, "--steps", "9"]
    # The example must find the programs even if the virtual environment is not activated.
    bare = os.environ | {"PATH": os.defpath}
    output = subprocess.check_output([*example, "--games", "2"], text=True, env=bare)
    assert "student vs level-2" in output and "student: blunders:" in output
    assert subprocess.run(example, capture_output=True, check=False).returncode == 2

    journal = tmp_path / "games.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    kept = "".join(lines[: len(lines) // 2])
    journal.write_text(kept)
    output = subprocess.check_output([*example, "--games", "2", "--rate"], text=True)
    assert "student vs level-5" in output
    assert journal.read_text().startswith(kept) and journal.read_text() != kept


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new", "--games", "1"], "--games at least 2"),
        (["new", "--steps", "0"], "--steps must be at least 1"),
        (["new", "--serve"], "train first"),
        (["new", "--rate"], "train first"),
        (["notes"], "name a new folder"),
    ],
)
def test_the_training_example_refuses_bad_arguments_before_it_trains(arguments, message, tmp_path):
    (tmp_path / "notes").touch()
    command = [sys.executable, EXAMPLES / "train_connect4.py", *arguments]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 2 and message in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]
