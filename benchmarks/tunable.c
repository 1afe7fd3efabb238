/* A bot for 2 x 2 Hex whose strength is a known function of six options.
 *
 * Each option costs 200 Elo times the square of its distance from the best value, as a share of
 * its range. A best bot resigns half of the games that it opens, and wins the rest by taking b1.
 * A worse one resigns more often in both seats, so that each point of Elo costs it as much of the
 * score as the logistic curve says near an even match.
 */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct { const char *name, *type; double start, low, high, best; } OPTIONS[] = {
    {"Depth", "spin", 3, 1, 21, 12},        {"Width", "spin", 80, 0, 100, 35},
    {"Margin", "spin", 100, -500, 500, -200}, {"Greed", "float", 0.2, 0, 1, 0.6},
    {"Noise", "float", 4, 0, 5, 2},         {"Decay", "float", 0.91, 0.9, 1, 0.95},
};

int main(void) {
    char *line = NULL, name[32], move[16] = "";
    size_t capacity = 0;
    double values[6], value;
    int fresh = 0, seat = 0, seed = 0;
    for (int i = 0; i < 6; i++) values[i] = OPTIONS[i].start;
    for (; getline(&line, &capacity, stdin) > 0 && strncmp(line, "quit", 4); fflush(stdout)) {
        for (int i = 0; i < 6 && !strncmp(line, "hai", 3); i++)
            printf("option name %s type %s default %g min %g max %g\n", OPTIONS[i].name,
                   OPTIONS[i].type, OPTIONS[i].start, OPTIONS[i].low, OPTIONS[i].high);
        if (!strncmp(line, "hai", 3)) puts("wants legal\nhaiok");
        if (!strncmp(line, "isready", 7)) puts("readyok");
        for (int i = 0; i < 6 && sscanf(line, "setoption name %31s value %lf", name, &value) == 2; i++)
            if (!strcmp(name, OPTIONS[i].name)) values[i] = value;
        if (sscanf(line, "newgame %*s players 2 seat %d seed %d", &seat, &seed) == 2) fresh = 1;
        if (!strncmp(line, "legal", 5)) sscanf(line, "legal %15s", move);
        if (strncmp(line, "go", 2)) continue;
        double loss = 0;
        for (int i = 0; i < 6; i++)
            loss += 200 * pow((values[i] - OPTIONS[i].best) / (OPTIONS[i].high - OPTIONS[i].low), 2);
        srand((unsigned)seed);
        rand();
        double lost_score = loss * log(10) / 1600;
        int resigns = fresh && rand() / (RAND_MAX + 1.0) < (seat ? 2 * lost_score : 0.5 + lost_score);
        printf("bestmove %s\n", resigns ? "resign" : fresh && !seat ? "b1" : move);
        fresh = 0;
    }
    return 0;
}
