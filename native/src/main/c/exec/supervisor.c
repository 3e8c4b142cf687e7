// wavesmith-exec JAVA... : runs the JVM of `wavesmith exec`, and the program beside it.
//
// A JVM's child would lose the caller's descriptors and signal settings, and its death by a signal could not be passed
// on. So the JVM only says what to run, on a socket that is its standard input, in strings that end with a zero:
// how many of the last arguments are the program's; NAME=VALUE or NAME for each variable to set or unset; and "".
// When the program has ended it is sent a zero, writes its reports, and exits.
//
// If the number is followed by " input", each later byte from the JVM asks for a line of the caller's standard input,
// which the JVM could not read from a terminal. The byte 4 stands for the end of the input.

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { END_OF_INPUT = 4 };

static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};

static struct sigaction callers_child_action;

static _Noreturn void fail(const char *what) {
    fprintf(stderr, "wavesmith: error: %s: %s\n", what, strerror(errno));
    exit(2);
}

static _Noreturn void become(char **words) {
    execvp(words[0], words);
    int reason = errno;
    fprintf(stderr, "wavesmith: error: cannot run '%s': %s\n", words[0], strerror(reason));
    _exit(reason == ENOENT ? 127 : 126);
}

static _Noreturn void end_with(int status) {
    if (WIFSIGNALED(status)) {
        // The program has dumped its core already.
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(WTERMSIG(status));
    }
    exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

static int await(pid_t process) {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
    return status;
}

// In a process group of its own, the JVM outlasts a Ctrl-C that the program handles. It ends when the socket closes.
static pid_t start_jvm(char **words, int socket) {
    pid_t jvm = fork();
    if (jvm < 0) fail("cannot start Java");
    if (jvm == 0) {
        setpgid(0, 0);
        signal(SIGTTOU, SIG_IGN);
        dup2(socket, STDIN_FILENO);
        setenv("WAVESMITH_SUPERVISED", "1", 1);
        become(words);
    }
    close(socket);
    return jvm;
}

// Returns how many words the program has, or 0 if the JVM has nothing to run.
static int receive_program(FILE *control, bool *shares_input) {
    char *text = NULL;
    size_t room = 0;
    int words = getdelim(&text, &room, 0, control) > 0 ? atoi(text) : 0;
    *shares_input = words > 0 && strstr(text, " input");
    while (getdelim(&text, &room, 0, control) > 0) {
        if (!*text) return words;
        if (strchr(text, '=')) {
            putenv(strdup(text));
        } else {
            unsetenv(text);
        }
    }
    return 0;
}

// It reads byte by byte, so that what follows a line is left for the program.
static pid_t start_relay(int socket) {
    pid_t relay = fork();
    if (relay < 0) fail("cannot share standard input");
    if (relay > 0) return relay;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    for (char byte; read(socket, &byte, 1) == 1;) {
        do {
            if (read(STDIN_FILENO, &byte, 1) != 1) byte = END_OF_INPUT;
            if (byte) send(socket, &byte, 1, MSG_NOSIGNAL);
        } while (byte != '\n' && byte != END_OF_INPUT);
    }
    _exit(0);
}

static int run_program(char **words) {
    sigset_t awaited, callers_mask;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < sizeof passed_on / sizeof *passed_on; i++) sigaddset(&awaited, passed_on[i]);
    sigprocmask(SIG_BLOCK, &awaited, &callers_mask);
    pid_t program = fork();
    if (program < 0) fail("cannot start the program");
    if (program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigaction(SIGCHLD, &callers_child_action, NULL);
        sigprocmask(SIG_SETMASK, &callers_mask, NULL);
        become(words);
    }
    int status;
    while (waitpid(program, &status, WNOHANG) != program) {
        siginfo_t received;
        int number = sigwaitinfo(&awaited, &received);
        // What a terminal sends has reached the program already.
        if (number > 0 && number != SIGCHLD && received.si_code <= 0 && received.si_pid != program) kill(program, number);
    }
    return status;
}

int main(int count, char **words) {
    if (count < 2) return 0;
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0) fail("cannot make a socket");
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &callers_child_action);
    pid_t jvm = start_jvm(words + 1, pair[1]);
    FILE *control = fdopen(pair[0], "r");
    bool shares_input = false;
    int length = control ? receive_program(control, &shares_input) : 0;
    if (length <= 0 || length >= count) end_with(await(jvm));
    pid_t relay = shares_input ? start_relay(pair[0]) : 0;
    int status = run_program(words + count - length);
    if (relay && kill(relay, SIGKILL) == 0) await(relay);
    send(pair[0], "", 1, MSG_NOSIGNAL);
    int verdict = await(jvm);
    end_with(status != 0 ? status : verdict);
}
