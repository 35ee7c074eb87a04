/* A UGI engine for the trials of platforms. Asked for a move, it starts a child that never ends, and
   then does what its argument says: `crash` by a bad address, or `hang`. With `resign`, it resigns
   instead, but hangs in its sixth game if there is a file named `hold`. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef _WIN32
#include <process.h>
#endif

static void hang(void) {
    for (;;) sleep(1);
}

/* The child leaves its parent's process group or console, and keeps its pipes open. */
static void start_child(const char *program) {
#ifdef _WIN32
    _spawnl(_P_DETACH, program, program, "child", NULL);
#else
    if (fork() == 0) {
        setsid();
        execl(program, program, "child", NULL);
    }
#endif
}

static void misbehave(const char *program, const char *manner) {
    start_child(program);
    fputs("last words\n", stderr);
    fflush(stderr);
    if (!strcmp(manner, "crash")) *(volatile int *)NULL = 0;
    hang();
}

int main(int count, char **arguments) {
    char line[4096];
    int games = 0;
    if (count != 2) return 2;
    if (!strcmp(arguments[1], "child")) hang();
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n")) {
        if (!strcmp(line, "ugi\n")) {
            puts("option name Game type string default connect\nugiok");
        } else if (!strcmp(line, "isready\n")) {
            puts("readyok");
        } else if (!strncmp(line, "go", 2)) {
            int is_held = ++games == 6 && !access("hold", F_OK);
            if (strcmp(arguments[1], "resign") || is_held) misbehave(arguments[0], arguments[1]);
            puts("bestmove resign");
        }
        fflush(stdout);
    }
}
