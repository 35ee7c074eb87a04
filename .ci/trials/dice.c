/* A UGI engine for bisect-trial.sh. Each side throws one die of 200 faces, and the higher number wins. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "commit.h"

enum { FACES = 200 };

static uint64_t state;

static unsigned random_below(unsigned bound) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (state ^ state >> 31) * 0x9e3779b97f4a7c15u;
    return (mixed >> 33) % bound;
}

int main(void) {
    char line[256];
    int first = 0, second = 0, throws = 0;
    unsigned long seed;
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n")) {
        if (!strcmp(line, "ugi\n")) {
            puts("option name Seed type spin default 0 min 0 max 2000000000\nugiok");
        } else if (!strcmp(line, "isready\n")) {
            puts("readyok");
        } else if (sscanf(line, "setoption name Seed value %lu", &seed) == 1) {
            state = (uint64_t)SALT << 32 | seed;
        } else if (!strncmp(line, "position", 8)) {
            throws = sscanf(line, "position startpos moves %d %d", &first, &second);
        } else if (!strcmp(line, "query p1turn\n")) {
            puts(throws == 1 ? "response false" : "response true");
        } else if (!strcmp(line, "query gameover\n")) {
            puts(throws == 2 ? "response true" : "response false");
        } else if (!strcmp(line, "query result\n")) {
            puts(first == second ? "response draw" : first > second ? "response p1win" : "response p2win");
        } else if (!strcmp(line, "query moves\n")) {
            fputs("response", stdout);
            for (int face = 0; face <= FACES; face++) printf(" %d", face);
            puts("");
        } else if (!strncmp(line, "go", 2)) {
            printf("bestmove %u\n", (int)random_below(1000) < SPOILT_IN_1000 ? 0 : 1 + random_below(FACES));
        }
        fflush(stdout);
    }
}
