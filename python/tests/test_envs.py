"""The PettingZoo and Gymnasium environments."""

import copy
import pickle
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import plyline
from plyline.envs import gymnasium_env, pettingzoo_env

GAMES = ["tictactoe", "gomoku", "connect", "othello", "quarto", "isolation"]
OPPONENTS = [{}, {"opponent_level": 2, "side": "random"}]


def first_column(board):
    return "1"


# These are only advice. PettingZoo's own board games, which it exempts by name, do the same.
@pytest.mark.filterwarnings(
    "error",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Observation numpy array is all zeros",
    "ignore:Action mask numpy array is all zeros",
)
@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoo_accepts_the_environment(game, opponent):
    api_test(pettingzoo_env(game, **opponent), num_cycles=100)
    seed_test(lambda: pettingzoo_env(game, **opponent), num_cycles=20)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("game", GAMES)
def test_gymnasium_accepts_the_environment(game, opponent):
    check_env(gymnasium_env(game, **opponent))


def final_rewards(env, actions):
    env.reset()
    for action in actions:
        env.step(action)
    rewards = {}
    for agent in env.agent_iter():
        observation, rewards[agent], terminated, _, _ = env.last()
        assert terminated and not observation["action_mask"].any()
        env.step(None)
    return [rewards[agent] for agent in env.possible_agents]


@pytest.mark.parametrize(
    ("actions", "rewards"),
    [
        ([0, 3, 1, 4, 2], [1, -1]),
        ([0, 3, 1, 4, 8, 5], [-1, 1]),
        ([0, 1, 2, 4, 3, 5, 7, 6, 8], [0, 0]),
        ([4, 4], [1, -1]),
        ([9], [-1, 1]),
        ([-1], [-1, 1]),
    ],
)
def test_pettingzoo_rewards_both_sides_and_an_illegal_action_loses(actions, rewards):
    assert final_rewards(pettingzoo_env("tictactoe"), actions) == rewards


def test_each_pettingzoo_agent_sees_its_own_stones_first():
    env = pettingzoo_env("connect")
    env.reset()
    env.step(3)
    first, second = map(env.observe, env.agents)
    assert first["observation"].sum(axis=(1, 2)).tolist() == [1, 0, 0]
    assert second["observation"].sum(axis=(1, 2)).tolist() == [0, 1, 42]
    assert (first["action_mask"].sum(), second["action_mask"].sum()) == (0, 7)


@pytest.mark.parametrize(
    ("side", "actions", "reward", "is_illegal"),
    [
        ("x", [3, 3, 3, 3], 1, False),
        ("x", [1, 2, 4, 5], -1, False),
        ("o", [3, 3, 3], -1, False),
        ("o", [3, 3, 0, 3, 3], 1, False),
        ("x", [0, 0, 0, 0], -1, True),
    ],
)
def test_gymnasium_rewards_the_learner_at_the_end(side, actions, reward, is_illegal):
    env = gymnasium_env("connect", opponent_agent=first_column, side=side)
    env.reset()
    steps = [env.step(action) for action in actions]
    assert [step[1:3] for step in steps] == [(0, False)] * (len(steps) - 1) + [(reward, True)]
    observation, *_, info = steps[-1]
    assert np.array_equal(observation[0], np.array(env.board.cells()) == side)
    assert info["illegal_action"] == is_illegal and not info["action_mask"].any()
    with pytest.raises(RuntimeError, match="reset"):
        env.step(6)


def play(env, seed):
    _, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    is_over = False
    while not is_over:
        _, reward, is_over, _, info = env.step(env.action_space.sample(info["action_mask"]))
    return env.board.fen(), reward


@pytest.mark.parametrize(
    "opponent",
    [
        {"opponent_level": 4},
        {"opponent_level": 10, "opponent_nodes": 500},
        {"opponent_agent": "mcts:iterations=100"},
        {"opponent_agent": "minimax:depth=2"},
    ],
)
def test_the_seed_alone_fixes_a_game_and_the_opponent_beats_random_play(opponent):
    env = gymnasium_env("connect", side="random", **opponent)
    games = [play(env, seed) for seed in range(6)]
    assert len(set(games)) > 3 and sum(reward for _, reward in games) <= -4
    for twin in [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]:
        assert play(twin, 2) == games[2]


def test_environments_run_side_by_side_in_a_vector():
    envs = gymnasium.vector.SyncVectorEnv([lambda: gymnasium_env("ttt", 1)] * 3)
    _, info = envs.reset(seed=1)
    for _ in range(20):
        _, _, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert not info["illegal_action"].any()


def test_the_board_is_rendered_as_text():
    env = gymnasium_env("ttt", render_mode="ansi")
    env.reset()
    assert env.render() == str(plyline.Board("ttt"))


@pytest.mark.parametrize("make", [gymnasium_env, pettingzoo_env])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"opponent_level": 0}, "from 1 to 10"),
        ({"opponent_agent": "oracle"}, "oracle"),
        ({"opponent_agent": "mcts", "opponent_level": 3}, "has levels"),
        ({"opponent_level": 1, "opponent_nodes": -1}, "nodes"),
        ({"side": "black"}, "side"),
        ({"render_mode": "rgb_array"}, "render_mode"),
    ],
)
def test_bad_settings_are_refused_at_once(make, settings, message):
    with pytest.raises(ValueError, match=message):
        make("connect", **settings)


@pytest.mark.parametrize("make", [gymnasium_env, pettingzoo_env])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("opponent_level", True),
        ("opponent_level", "3"),
        ("opponent_agent", 3),
        ("opponent_agent", plyline.Engine()),
        ("opponent_nodes", None),
        ("opponent_nodes", 1e4),
    ],
)
def test_a_setting_of_the_wrong_type_is_named(make, name, value):
    with pytest.raises(TypeError, match=f"{name} must be"):
        make("connect", **{"opponent_agent": "best", name: value})


@pytest.mark.parametrize("make", [gymnasium_env, pettingzoo_env])
@pytest.mark.parametrize("action", [True, 3.0, "4", np.array([3, 4])])
def test_an_action_that_is_not_one_integer_changes_nothing(make, action):
    env = make("connect")
    env.reset()
    with pytest.raises(TypeError, match="an action must be one integer"):
        env.step(action)
    assert env.board == plyline.Board("connect")


@pytest.mark.parametrize(("move", "error"), [(3, TypeError), (None, TypeError), ("9", ValueError)])
def test_an_opponent_is_blamed_for_its_own_bad_move(move, error):
    env = gymnasium_env("connect", opponent_agent=lambda board: move)
    env.reset()
    with pytest.raises(error, match=f"opponent_agent returned {move!r}"):
        env.step(3)
    assert env.board == plyline.Board("connect")


def test_pettingzoo_asks_for_a_reset_before_each_game():
    fresh, finished = pettingzoo_env("ttt"), pettingzoo_env("ttt")
    final_rewards(finished, [9])
    for env in [fresh, finished]:
        for call in [env.last, env.agent_iter, lambda env=env: env.step(0)]:
            with pytest.raises(RuntimeError, match="reset"):
                call()


def test_pettingzoo_names_its_agents_when_asked_for_another():
    env = pettingzoo_env("ttt", 1)
    env.reset()
    with pytest.raises(ValueError, match="player_0.*not 'player_1'"):
        env.observe("player_1")


@pytest.mark.parametrize("library", ["gymnasium", "pettingzoo"])
def test_a_missing_library_is_named(library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ModuleNotFoundError, match=f"pip install {library}"):
        getattr(plyline.envs, f"{library}_env")("ttt")
