/* For the soak: plays the first legal move, but one time in 40 it misbehaves. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void misbehave(int kind) {
    if (kind < 6) abort();
    if (kind < 12) puts("bestmove z99");
    else if (kind < 17) puts("bestmove resign");
    else if (kind == 17 && fork() == 0) for (;;) pause(); /* and leave a child behind */
    else if (kind == 17) exit(0);
    else if (kind == 18) for (;;) puts("info string endless");
    else for (;;) pause();
}

int main(void) {
    char *line = NULL, move[16] = "";
    size_t capacity = 0;
    for (; getline(&line, &capacity, stdin) > 0; fflush(stdout)) {
        if (!strncmp(line, "hai", 3)) puts("wants legal\nhaiok");
        else if (!strncmp(line, "newgame", 7)) srand((unsigned)atoi(strstr(line, " seed ") + 6));
        else if (!strncmp(line, "isready", 7)) puts("readyok");
        else if (!strncmp(line, "legal", 5)) sscanf(line, "legal %15s", move);
        else if (strncmp(line, "go", 2)) continue;
        else if (rand() % 40) printf("bestmove %s\n", move);
        else misbehave(rand() % 20);
    }
    for (;;) pause(); /* it ignores `quit` and the end of its input */
}
