/* A small Connect 4 engine to start from: see your-engine.md. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 7, HEIGHT = 6, WIN = 1000000 };
static const int ORDER[WIDTH] = {3, 2, 4, 1, 5, 0, 6};

/* A cell is 1 for the first player, -1 for the second, or 0. */
static int cells[WIDTH][HEIGHT], heights[WIDTH], stones;
static int centre = 1, pair = 2, triple = 5;
static long nodes, max_nodes;
static clock_t deadline;

static int mover(void) { return stones % 2 ? -1 : 1; }

static void play(int column) {
    cells[column][heights[column]++] = mover();
    stones++;
}

static void undo(int column) {
    cells[column][--heights[column]] = 0;
    stones--;
}

/* The position's worth to the mover: -WIN if the last move made four in a row. */
static int evaluate(void) {
    static const int STEPS[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    int score = 0;
    for (int x = 0; x < WIDTH; x++)
        for (int y = 0; y < HEIGHT; y++) {
            score += cells[x][y] * centre * (3 - abs(x - 3));
            for (int way = 0; way < 4; way++) {
                int dx = STEPS[way][0], dy = STEPS[way][1], sum = 0, filled = 0;
                if (x + 3 * dx >= WIDTH || y + 3 * dy >= HEIGHT || y + 3 * dy < 0) continue;
                for (int i = 0; i < 4; i++) {
                    sum += cells[x + i * dx][y + i * dy];
                    filled += abs(cells[x + i * dx][y + i * dy]);
                }
                if (abs(sum) == 4) return -WIN;
                if (abs(sum) == filled && filled > 1) score += sum / filled * (filled == 2 ? pair : triple);
            }
        }
    return mover() * score;
}

static int must_stop(void) { return nodes >= max_nodes || (deadline && clock() >= deadline); }

static int search(int depth, int alpha, int beta, int *best) {
    int score = evaluate(), reply;
    nodes++;
    if (score == -WIN) return -WIN + stones;
    if (stones == WIDTH * HEIGHT) return 0;
    if (depth == 0) return score;
    for (int i = 0; i < WIDTH && alpha < beta && !must_stop(); i++) {
        if (heights[ORDER[i]] == HEIGHT) continue;
        play(ORDER[i]);
        score = -search(depth - 1, -beta, -alpha, &reply);
        undo(ORDER[i]);
        if (score > alpha) alpha = score, *best = ORDER[i];
    }
    return alpha;
}

/* The number after `key` in `line`, or `absent`. */
static long field(const char *line, const char *key, long absent) {
    const char *found = strstr(line, key);
    return found ? atol(found + strlen(key)) : absent;
}

static void go(const char *line) {
    long clock_ms = field(line, stones % 2 ? "p2time " : "p1time ", -20);
    long ms = field(line, "movetime ", clock_ms / 20);
    int best = 0, found = 0;
    deadline = ms < 0 ? 0 : clock() + ms * (CLOCKS_PER_SEC / 2000) + 1;
    max_nodes = field(line, "nodes ", LONG_MAX);
    nodes = 0;
    while (heights[best] == HEIGHT) best++;
    for (int depth = 1; depth <= field(line, "depth ", WIDTH * HEIGHT - stones); depth++) {
        int score = search(depth, -2 * WIN, 2 * WIN, &found);
        if (must_stop()) break;
        best = found;
        printf("info depth %d score cp %d nodes %ld\n", depth, score, nodes);
    }
    printf("bestmove %d\n", best + 1);
}

/* Reads "position startpos moves 4 4 5", or "position fen 7/7/7/7/3o3/3x3 x moves 5". */
static void set_up(const char *line) {
    const char *fen = strstr(line, " fen "), *moves = strstr(line, " moves ");
    memset(cells, 0, sizeof cells);
    memset(heights, 0, sizeof heights);
    stones = 0;
    for (int at = 5, x = 0, y = HEIGHT - 1; fen && fen[at] > ' '; at++) {
        if (fen[at] == '/') x = 0, y--;
        else if (fen[at] <= '9') x += fen[at] - '0';
        else cells[x][y] = fen[at] == 'x' ? 1 : -1, heights[x++]++, stones++;
    }
    for (; moves && *moves; moves++)
        if (*moves >= '1' && *moves <= '7') play(*moves - '1');
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4)) {
        if (!strcmp(line, "ugi\n")) {
            printf("option name Centre type spin default %d min 0 max 100\n", centre);
            printf("option name Pair type spin default %d min 0 max 100\n", pair);
            printf("option name Triple type spin default %d min 0 max 100\n", triple);
            puts("ugiok");
        } else if (!strncmp(line, "setoption", 9)) {
            centre = field(line, "Centre value ", centre);
            pair = field(line, "Pair value ", pair);
            triple = field(line, "Triple value ", triple);
        } else if (!strncmp(line, "isready", 7)) {
            puts("readyok");
        } else if (!strncmp(line, "position", 8)) {
            set_up(line);
        } else if (!strncmp(line, "go", 2)) {
            go(line);
        }
        fflush(stdout);
    }
}
