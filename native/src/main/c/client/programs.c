/* Starts programs for the server, so that they have the caller's streams, folder, limits and signals. */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*callers_pipe_action)(int) = SIG_DFL;

void ignore_closed_pipes(void) {
    callers_pipe_action = signal(SIGPIPE, SIG_IGN);
}

void become(char **words) {
    signal(SIGPIPE, callers_pipe_action);
    execvp(words[0], words);
    int failure = errno;
    signal(SIGPIPE, SIG_IGN);
    errno = failure;
}

static bool redirect_to(const char *log) {
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0;
}

/* The strings are a folder for TMPDIR, a log file, and the words. Returns only on failure, with errno. */
static int start(const struct bytes *description) {
    struct bytes list = {0};
    for (char *next = description->data; next < description->data + description->size; next += strlen(next) + 1) {
        append(&list, &next, sizeof next);
    }
    append(&list, &(char *){NULL}, sizeof(char *));
    char **strings = (char **)list.data;
    if (strings[0][0]) setenv("TMPDIR", strings[0], 1);
    if (!strings[1][0] || redirect_to(strings[1])) become(strings + 2);
    return errno;
}

int run_program(const struct bytes *description, bool in_place) {
    if (in_place) return -start(description);
    /* The pipe closes when the program starts, and carries the reason if it does not. */
    int reasons[2];
    if (pipe2(reasons, O_CLOEXEC) != 0) return -errno;
    signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    int failure = child < 0 ? errno : 0;
    if (child == 0) {
        failure = start(description);
        write_all(reasons[1], (char *)&failure, sizeof failure);
        _exit(127);
    }
    close(reasons[1]);
    int status = 0;
    if (child > 0 && (read(reasons[0], &failure, sizeof failure) < 0 || waitpid(child, &status, 0) < 0)) failure = errno;
    close(reasons[0]);
    return failure ? -failure : WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void feed(int output, const struct bytes *taken, bool ended) {
    static char piece[1 << 16];
    bool open = write_all(output, taken->data, taken->size) == taken->size;
    for (ssize_t count; open && !ended && (count = read(STDIN_FILENO, piece, sizeof piece)) > 0;) {
        open = write_all(output, piece, (size_t)count) == (size_t)count;
    }
}

bool restore_input(const struct bytes *taken, bool ended) {
    struct stat status;
    if (taken->size == 0 && !ended) return true;
    if (fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode)) {
        return lseek(STDIN_FILENO, -(off_t)taken->size, SEEK_CUR) >= 0;
    }
    int ends[2];
    pid_t feeder = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (feeder == 0) {
        close(ends[0]);
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        feed(ends[1], taken, ended);
        _exit(0);
    }
    return feeder > 0 && dup2(ends[0], STDIN_FILENO) >= 0;
}
