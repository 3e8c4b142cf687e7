/*
 * wavesmith-client LAUNCHER JAVA JAR COMMAND [ARGUMENT...]
 *
 * Has the server run a command. Whatever goes wrong, the launcher runs it again in a JVM of its own, with the same input,
 * and leaves out the output that has been delivered. Without arguments it only shows that it runs on this machine.
 */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum frame {
    REQUEST = 'Q',
    INPUT = 'I',
    PROGRAM_ENDED = 'E',
    PROGRAM_FAILED = 'F',
    ACCEPTED = 'a',
    OUTDATED = 'o',
    OUTPUT = '1',
    ERROR = '2',
    WANT_INPUT = 'i',
    RUN = 'r',
    BECOME = 'b',
    EXIT = 'x',
};

enum { CLOSED_PIPE_STATUS = 141, ACCEPT_MILLISECONDS = 10000, LARGEST_READ = 1 << 18 };

/* What a second run must know of the first. */
static struct bytes input_taken;
static bool input_ended;
static size_t delivered[STDERR_FILENO + 1];

static bool send_request(int server, const char *stamp, int count, char **words) {
    char *folder = getcwd(NULL, 0);
    if (!folder) return false;
    struct bytes request = {0};
    char number[16];
    snprintf(number, sizeof number, "%d", count);
    append_string(&request, stamp);
    append_string(&request, folder);
    append_string(&request, number);
    for (char **word = words; *word; word++) append_string(&request, *word);
    for (char **variable = environ; *variable; variable++) append_string(&request, *variable);
    bool sent = send_frame(server, REQUEST, request.data, request.size);
    free(folder);
    free(request.data);
    return sent;
}

static bool deliver(int descriptor, const struct bytes *payload) {
    size_t written = write_all(descriptor, payload->data, payload->size);
    if (written < payload->size && errno == EPIPE) exit(CLOSED_PIPE_STATUS);
    delivered[descriptor] += written;
    return written == payload->size;
}

static bool send_input(int server) {
    reserve(&input_taken, LARGEST_READ);
    char *piece = input_taken.data + input_taken.size;
    ssize_t count = input_ended ? 0 : read(STDIN_FILENO, piece, LARGEST_READ);
    if (count < 0) return false;
    input_taken.size += (size_t)count;
    input_ended = count == 0;
    return send_frame(server, INPUT, piece, (size_t)count);
}

static bool run_and_report(int server, const struct bytes *description, bool in_place) {
    int status = run_program(description, in_place);
    if (status >= 0) return send_frame(server, PROGRAM_ENDED, &(char){(char)status}, 1);
    const char *reason = strerror(-status);
    return send_frame(server, PROGRAM_FAILED, reason, strlen(reason));
}

/* Exits with the command's status, or returns if the command could not be finished this way. */
static void converse(int server) {
    static struct bytes payload;
    for (bool going = true; going;) {
        switch (receive_frame(server, &payload)) {
            case OUTPUT: going = deliver(STDOUT_FILENO, &payload); break;
            case ERROR: going = deliver(STDERR_FILENO, &payload); break;
            case WANT_INPUT: going = send_input(server); break;
            case RUN: going = run_and_report(server, &payload, false); break;
            case BECOME: going = run_and_report(server, &payload, true); break;
            case EXIT: exit((unsigned char)payload.data[0]);
            default: going = false;
        }
    }
}

static void try_server(const struct installation *installation, int count, char **words) {
    static struct bytes nothing;
    /* An outdated server has made way by the time that it says so. */
    char answer = OUTDATED;
    for (int attempts = 0; answer == OUTDATED && attempts < 2; attempts++) {
        const char *stamp = stamp_of(installation);
        int server = connect_to_server(installation, stamp);
        if (server < 0) return;
        bool answered = send_request(server, stamp, count, words) &&
                        poll(&(struct pollfd){.fd = server, .events = POLLIN}, 1, ACCEPT_MILLISECONDS) > 0;
        answer = answered ? receive_frame(server, &nothing) : 0;
        if (answer == ACCEPTED) converse(server);
        close(server);
    }
}

/* Otherwise the socket would take the number of the one that is closed. */
static bool has_all_streams(void) {
    return fcntl(STDIN_FILENO, F_GETFD) >= 0 && fcntl(STDOUT_FILENO, F_GETFD) >= 0 && fcntl(STDERR_FILENO, F_GETFD) >= 0;
}

int main(int count, char **words) {
    if (count < 5) return count == 1 ? 0 : 2;
    struct installation installation = {.launcher = words[1], .java = words[2], .jar = words[3]};
    ignore_closed_pipes();
    if (strcmp(words[4], "server") == 0) {
        const char *folder = private_folder();
        if (folder) setenv("WAVESMITH_SERVERS", folder, 1);
    } else if (has_all_streams()) {
        try_server(&installation, count - 4, words + 4);
    }

    char counts[64];
    snprintf(counts, sizeof counts, "%zu,%zu", delivered[STDOUT_FILENO], delivered[STDERR_FILENO]);
    words[0] = "/bin/sh";
    words[2] = "--after-client";
    words[3] = counts;
    if (restore_input(&input_taken, input_ended)) become(words);
    perror("wavesmith: error: cannot run the command without the server");
    return 2;
}
