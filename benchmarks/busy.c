/* A bot that uses the processor to order. It plays the first legal move, after any of:
 *   think MS    use so much CPU time on each move
 *   nap MS      sleep so long on each move
 *   spin N      keep N threads spinning, in and out of its turn
 *   hide N      keep N processes spinning, orphaned and in sessions of their own
 *   meek N      lower its own priority by N
 *   hoard MB    have an orphan hold so much memory
 *   share MB    hold so much memory, and share it with five idle forks
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void *spin(void *unused) {
    for (volatile unsigned long turns = 0;; turns++) continue;
    return unused;
}

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void fill(size_t megabytes) {
    volatile char *memory = malloc(megabytes << 20);
    for (size_t at = 0; memory && at < megabytes << 20; at += 4096) memory[at] = 1;
}

/* Returns 1 in a grandchild that has left its family. */
static int run_away(void) {
    if (fork()) return 0;
    setsid();
    if (fork()) _exit(0);
    for (int fd = 0; fd < 3; fd++) close(fd);
    return 1;
}

int main(int count, char **words) {
    char *line = NULL, move[64] = "";
    size_t capacity = 0;
    double think = 0, nap = 0;
    for (int i = 1; i + 1 < count; i += 2) {
        int amount = atoi(words[i + 1]);
        pthread_t thread;
        if (!strcmp(words[i], "think")) think = amount;
        if (!strcmp(words[i], "nap")) nap = amount;
        if (!strcmp(words[i], "meek") && nice(amount) < 0) return 1;
        for (int n = 0; !strcmp(words[i], "spin") && n < amount; n++)
            pthread_create(&thread, NULL, spin, NULL);
        for (int n = 0; !strcmp(words[i], "hide") && n < amount; n++)
            if (run_away()) spin(NULL);
        if (!strcmp(words[i], "hoard") && run_away())
            for (fill(amount);;) pause();
        if (!strcmp(words[i], "share")) fill(amount);
        for (int n = 0; !strcmp(words[i], "share") && n < 5; n++)
            if (!fork()) for (;;) pause();
    }
    for (; getline(&line, &capacity, stdin) > 0 && strncmp(line, "quit", 4); fflush(stdout)) {
        if (!strncmp(line, "hai", 3)) puts("wants legal\nhaiok");
        if (!strncmp(line, "isready", 7)) puts("readyok");
        if (!strncmp(line, "legal", 5)) sscanf(line, "legal %63s", move);
        if (strncmp(line, "go", 2)) continue;
        for (double until = cpu_ms() + think; cpu_ms() < until;) continue;
        if (nap) usleep(nap * 1000);
        printf("bestmove %s\n", move);
    }
    return 0;
}
