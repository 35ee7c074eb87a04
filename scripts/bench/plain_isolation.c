/* A plain solver for Knight's Isolation, which shares no code with plyline.
 *
 * usage: plain_isolation WIDTH HEIGHT
 * Each line of input is a game so far, such as "a1 b1 b3", with both knights placed. For each, it
 * prints "win" or "loss" for the mover.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Cells;

enum { MOST_SIDE = 11, TABLE_BITS = 22 };

static Cells jumps[MOST_SIDE * MOST_SIDE];

/* An entry holds its whole position, so a collision cannot give a wrong answer. */
static struct Entry {
    Cells open;
    uint8_t own, theirs;
    bool wins;
} table[1 << TABLE_BITS];

static Cells only(int cell) { return (Cells)1 << cell; }

static int first(Cells cells) {
    return (uint64_t)cells ? __builtin_ctzll(cells) : 64 + __builtin_ctzll(cells >> 64);
}

static int count(Cells cells) {
    return __builtin_popcountll(cells) + __builtin_popcountll(cells >> 64);
}

static Cells one_jump_from(Cells cells) {
    Cells landed = 0;
    for (; cells; cells &= cells - 1) landed |= jumps[first(cells)];
    return landed;
}

/* Moves both knights everywhere at once, the mover first. Returns the cells that either reaches, and
 * sets `lead` to how many more of them the mover reaches first. */
static Cells flood(Cells open, int own, int theirs, int *lead) {
    Cells left = open, fronts[2] = {only(own), only(theirs)};
    for (*lead = 0; fronts[0] | fronts[1]; *lead += count(fronts[0]) - count(fronts[1])) {
        for (int side = 0; side < 2; side++) {
            fronts[side] = one_jump_from(fronts[side]) & left;
            left ^= fronts[side];
        }
    }
    return open ^ left;
}

static bool wins(Cells open, int own, int theirs) {
    if (!(jumps[own] & open)) return false;
    uint64_t hash = ((uint64_t)open ^ (uint64_t)(open >> 64) * 31) * 0x9e3779b97f4a7c15u;
    hash = ((hash ^ hash >> 32) + own * 128 + theirs) * 0xbf58476d1ce4e5b9u;
    struct Entry *entry = &table[hash >> (64 - TABLE_BITS)];
    if (entry->open == open && entry->own == own && entry->theirs == theirs) return entry->wins;

    struct Child {
        Cells open;
        int cell, lead;
    } children[8];
    int moves = 0;
    for (Cells targets = jumps[own] & open; targets; targets &= targets - 1) {
        struct Child child = {.cell = first(targets)};
        child.open = flood(open ^ only(child.cell), theirs, child.cell, &child.lead);
        int place = moves++;
        for (; place > 0 && children[place - 1].lead > child.lead; place--) {
            children[place] = children[place - 1];
        }
        children[place] = child;
    }
    bool is_won = false;
    for (int place = 0; place < moves && !is_won; place++) {
        is_won = !wins(children[place].open, theirs, children[place].cell);
    }
    *entry = (struct Entry){open, own, theirs, is_won};
    return is_won;
}

static int fail(const char *message) {
    fprintf(stderr, "error: %s\n", message);
    return 2;
}

int main(int argc, char **argv) {
    int width = argc == 3 ? atoi(argv[1]) : 0, height = argc == 3 ? atoi(argv[2]) : 0;
    if (width < 1 || width > MOST_SIDE || height < 1 || height > MOST_SIDE) {
        return fail("give a width and a height from 1 to 11");
    }
    for (int from = 0; from < width * height; from++) {
        for (int to = 0; to < width * height; to++) {
            int across = from % width - to % width, up = from / width - to / width;
            if (abs(across * up) == 2) jumps[from] |= only(to);
        }
    }
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        Cells open = only(width * height) - 1;
        int own = -1, theirs = -1;
        for (char *word = strtok(line, " \r\n"); word; word = strtok(NULL, " \r\n")) {
            int column = word[0] - 'a', row = atoi(word + 1) - 1;
            if (column < 0 || column >= width || row < 0 || row >= height) {
                return fail("a move is off the board");
            }
            int cell = row * width + column;
            if (!(only(cell) & open & (own < 0 ? open : jumps[own]))) return fail("a move is illegal");
            open ^= only(cell), own = theirs, theirs = cell;
        }
        if (own < 0) return fail("both knights must be placed");
        puts(wins(open, own, theirs) ? "win" : "loss");
    }
    return 0;
}
