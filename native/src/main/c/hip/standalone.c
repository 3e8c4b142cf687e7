// Finds the runtime. A program that is linked against this library, and started as usual, gets one of its own.

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "connection.h"

// `exec` runs a shell in the program's place, which names the socket on its input, and lasts until that is closed.
// The launcher lies two folders up in an installation, and three in a checkout.
static char script[] =
    "up=${0%/*}/../..; [ -x \"$up/bin/wavesmith\" ] || up=$up/..; set -f; exec \"$up/bin/wavesmith\" exec "
    "$WAVESMITH_EXEC_OPTIONS -- sh -c 'echo \"$WAVESMITH_HIP_SOCKET\" >&0; read -r _ || :'";

static char path[256];
static pid_t owner, runtime;
static int lifeline;
static int exit_status = -1;

static void note_status(int status, void *unused) {
    (void)unused;
    exit_status = status;
}

static void start_own_runtime(void) {
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0) return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, pair[1], STDIN_FILENO);
    char *words[] = {"sh", "-c", script, (char *)own_path(), NULL};
    bool started = posix_spawn(&runtime, "/bin/sh", &actions, NULL, words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(pair[1]);
    lifeline = pair[0];
    if (!started) return;
    owner = getpid();
    on_exit(note_status, NULL);
    char next;
    for (size_t length = 0; length < sizeof path - 1 && TEMP_FAILURE_RETRY(read(lifeline, &next, 1)) == 1 && next != '\n';) {
        path[length++] = next;
    }
}

const char *runtime_socket(void) {
    const char *given = getenv("WAVESMITH_HIP_SOCKET");
    if (given) {
        snprintf(path, sizeof path, "%s", given);
    } else if (!*path) {
        start_own_runtime();
    }
    return *path ? path : NULL;
}

void stop_own_runtime(void) {
    if (owner != getpid()) return;
    shutdown(lifeline, SHUT_RDWR);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(runtime, &status, 0));
    if (exit_status == 0 && status != 0) {
        fflush(NULL);
        _exit(1);
    }
}
