/* Prints the round trips a second with two copies of a bot in turn: the limit for any referee. */
#define _POSIX_C_SOURCE 200809L
#include <poll.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int count, char **arguments) {
    const char go[] = "go time 10000 inc 100\n";
    const int trips = 40000;
    struct pollfd outputs[2];
    int inputs[2];
    char answer[4096];
    if (count != 2) return 2;
    for (int bot = 0; bot < 2; bot++) {
        int in[2], out[2];
        if (pipe(in) || pipe(out)) return 1;
        if (!fork()) {
            dup2(in[0], 0), dup2(out[1], 1), close(in[1]);
            execl(arguments[1], arguments[1], (char *)NULL);
            _exit(1);
        }
        close(in[0]), close(out[1]);
        inputs[bot] = in[1];
        outputs[bot] = (struct pollfd){.fd = out[0], .events = POLLIN};
    }
    double started = now();
    for (int trip = 0; trip < trips; trip++) {
        if (write(inputs[trip % 2], go, sizeof go - 1) < 0 || poll(outputs, 2, -1) < 0) return 1;
        if (read(outputs[trip % 2].fd, answer, sizeof answer) <= 0) return 1;
    }
    printf("%f\n", trips / (now() - started));
    return 0;
}
