#!/usr/bin/env python3
"""An arbiter for chess, with moves in UCI's notation. Needs `pip install chess`.

    plyline-referee match --game generic:chess --arbiter scripts/chess_arbiter.py ...

The game `generic:fischerandom` is Chess960. As under other match runners, a game is drawn at once
by a third repetition, by the fifty-move rule, or for lack of material.
"""

import importlib
import sys
from typing import Any

chess = importlib.import_module("chess")

GAMES = {"chess": False, "standard": False, "fischerandom": True, "chess960": True}


class Game:
    """The last position that was set. The next one is reached from it, which saves a replay."""

    def __init__(self, is_960: bool) -> None:
        self.board: Any = chess.Board(chess960=is_960)
        self.start = ["startpos"]
        self.moves: list[str] = []

    def set_up(self, words: list[str]) -> None:
        """Takes the words that follow `position`."""
        end = words.index("moves") if "moves" in words else len(words)
        start, moves = words[:end], words[end + 1 :]
        if start != self.start:
            self.board.set_fen(chess.STARTING_FEN if start == ["startpos"] else " ".join(start[1:]))
            if not self.board.is_valid():
                raise ValueError(f"this is no legal position: {self.board.status()!r}")
            self.start, self.moves = start, []
        while self.moves != moves[: len(self.moves)]:
            self.board.pop()
            self.moves.pop()
        for move in moves[len(self.moves) :]:
            if self.board.push_uci(move) == chess.Move.null():
                raise ValueError(f"{move} is a pass, which chess does not allow")
            self.moves.append(move)

    def result(self) -> str:
        board = self.board
        if not any(board.generate_legal_moves()):
            winner = "p2win" if board.turn == chess.WHITE else "p1win"
            return winner if board.is_check() else "draw"
        is_drawn = (
            board.halfmove_clock >= 100
            or board.is_insufficient_material()
            or (board.halfmove_clock >= 8 and board.is_repetition(3))
        )
        return "draw" if is_drawn else "none"

    def answer(self, query: str) -> str:
        if query == "p1turn":
            return str(self.board.turn == chess.WHITE).lower()
        if query == "gameover":
            return str(self.result() != "none").lower()
        if query == "moves":
            return " ".join(move.uci() for move in self.board.generate_legal_moves())
        return self.result() if query == "result" else "none"


def main() -> None:
    game = Game(is_960=False)
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("option name Game type string default chess\nugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "Game", "value", *name]:
                if " ".join(name) not in GAMES:
                    sys.exit(f"the game is one of {', '.join(GAMES)}, not {' '.join(name)}")
                game = Game(GAMES[name[0]])
            case ["position", *words]:
                try:
                    game.set_up(words)
                except ValueError as error:
                    sys.exit(str(error))
            case ["query", query]:
                print("response", game.answer(query))
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
