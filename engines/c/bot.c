/* A Hex Arena bot in C. It plays every game, since it only picks from `legal`. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Your logic goes here. `go` is the request, such as "go time 9800 inc 100".
 * For the position, add `moves` or `view` to the `wants` line, and read those lines in main. */
static const char *choose(char **legal, size_t count, const char *go) {
    (void)go;
    return legal[(size_t)rand() % count];
}

static int is_command(const char *line, const char *word) {
    size_t length = strlen(word);
    return strncmp(line, word, length) == 0 && strchr(" \r\n", line[length]);
}

int main(void) {
    char *line = NULL, *words = NULL, **legal = NULL;
    size_t capacity = 0, count = 0;
    while (getline(&line, &capacity, stdin) > 0 && !is_command(line, "quit")) {
        if (is_command(line, "hai")) {
            puts("id name C starter\nwants legal\nhaiok");
        } else if (is_command(line, "newgame")) {
            const char *seed = strstr(line, " seed ");
            srand(seed ? (unsigned)atoi(seed + 6) : 1);
        } else if (is_command(line, "isready")) {
            puts("readyok");
        } else if (is_command(line, "legal")) {
            free(words);
            words = strdup(line + 5);
            legal = realloc(legal, strlen(line) * sizeof *legal);
            if (!words || !legal) return 1;
            count = 0;
            for (char *word = strtok(words, " \r\n"); word; word = strtok(NULL, " \r\n"))
                legal[count++] = word;
        } else if (is_command(line, "go")) {
            printf("bestmove %s\n", choose(legal, count, line));
        }
        fflush(stdout); /* or the arena never sees the answer */
    }
    return 0;
}
