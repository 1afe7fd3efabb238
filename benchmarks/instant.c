/* Answers at once with some legal move. Its arguments become its `wants` line. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    static char input[1 << 16];
    char *line = NULL, move[256] = "none";
    size_t capacity = 0;
    unsigned turn = 1;
    setvbuf(stdin, input, _IOFBF, sizeof input);
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0; fflush(stdout)) {
        if (!strncmp(line, "legal ", 6)) {
            turn = turn * 1103515245 + 12345;
            char *word = line + 6 + (turn >> 8) % (length - 7);
            while (word[-1] != ' ') word--;
            snprintf(move, sizeof move, "%.*s", (int)strcspn(word, " \n"), word);
        } else if (!strncmp(line, "go", 2)) {
            printf("bestmove %s\n", move);
        } else if (!strncmp(line, "newgame", 7)) {
            turn = (unsigned)atoi(strstr(line, " seed ") + 6);
        } else if (!strncmp(line, "isready", 7)) {
            puts("readyok");
        } else if (!strncmp(line, "hai", 3)) {
            printf("wants");
            for (int i = 1; i < count; i++) printf(" %s", arguments[i]);
            puts("\nhaiok");
        } else if (!strncmp(line, "quit", 4)) {
            break;
        }
    }
    return 0;
}
