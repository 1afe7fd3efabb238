/* The same for fastchess: a UCI engine that knows no chess, and plays a fixed game of 100 plies.
 * A pawn moves now and then, and the knights go back and forth between, so nothing repeats thrice. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>

static const char *const KNIGHTS[] = {"b1c3", "b8c6", "c3b1", "c6b8"};
static const char *const PAWNS[] = {
    "a2a3", "a7a6", "b2b3", "b7b6", "d2d3", "d7d6", "e2e3", "e7e6", "f2f3", "f7f6", "g2g3", "g7g6",
    "h2h3", "h7h6", "a3a4", "a6a5", "b3b4", "b6b5", "d3d4", "d6d5", "e3e4", "e6e5", "f3f4", "f6f5",
    "g3g4", "g6g5", "h3h4", "h6h5", "a4b5", "a5b4", "g4h5", "g5h4",
};

int main(void) {
    char *line = NULL;
    size_t capacity = 0, ply = 0, pawns = sizeof PAWNS / sizeof *PAWNS;
    for (; getline(&line, &capacity, stdin) > 0; fflush(stdout)) {
        if (!strncmp(line, "position", 8)) {
            const char *moves = strstr(line, "moves");
            ply = moves ? strlen(moves + 5) / 5 : 0;
        } else if (!strncmp(line, "go", 2)) {
            size_t phase = ply % 6, pawn = ply / 6 * 2 + phase;
            const char *move = pawn - phase >= pawns ? KNIGHTS[(ply - 3 * pawns) % 4]
                               : phase < 2           ? PAWNS[pawn]
                                                     : KNIGHTS[phase - 2];
            printf("info depth 1 score cp 0 pv %s\nbestmove %s\n", move, move);
        } else if (!strncmp(line, "isready", 7)) {
            puts("readyok");
        } else if (!strcmp(line, "uci\n")) {
            puts("id name instant\nuciok");
        } else if (!strncmp(line, "quit", 4)) {
            break;
        }
    }
    return 0;
}
