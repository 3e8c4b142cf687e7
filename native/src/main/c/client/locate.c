/* Finds or starts the server. Each has a folder with its socket, and holds a lock on that folder while it lives. */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* A first start makes the class-data archive, which takes seconds on a busy machine. */
enum { POLL_MICROSECONDS = 3000, MOST_POLLS = 10000 };

const char *private_folder(void) {
    static char folder[PATH_MAX];
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    struct stat status;
    /* su leaves another user's XDG_RUNTIME_DIR in place. */
    if (runtime && runtime[0] == '/' && stat(runtime, &status) == 0 && status.st_uid == geteuid()) {
        snprintf(folder, sizeof folder, "%s/wavesmith", runtime);
    } else {
        snprintf(folder, sizeof folder, "/tmp/wavesmith-%ju", (uintmax_t)geteuid());
    }
    mkdir(folder, 0700);
    bool private = lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
                   (status.st_mode & 0777) == 0700;
    return private ? folder : NULL;
}

/* FNV-1a. It tells one user's settings apart, and guards nothing. */
static uint64_t hash_of(struct bytes *bytes) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < bytes->size; i++) hash = (hash ^ (unsigned char)bytes->data[i]) * UINT64_C(0x100000001b3);
    free(bytes->data);
    return hash;
}

/* The time of the last change tells files apart that a reproducible build has given one modification time. */
static void append_identity(struct bytes *bytes, const char *path, bool with_time) {
    struct stat status = {0};
    stat(path, &status);
    append(bytes, &status.st_dev, sizeof status.st_dev);
    append(bytes, &status.st_ino, sizeof status.st_ino);
    if (with_time) append(bytes, &status.st_ctim, sizeof status.st_ctim);
}

const char *stamp_of(const struct installation *installation) {
    static char stamp[17];
    struct bytes identities = {0};
    append_identity(&identities, installation->jar, true);
    append_identity(&identities, installation->java, true);
    snprintf(stamp, sizeof stamp, "%016" PRIx64, hash_of(&identities));
    return stamp;
}

/* The server opens files itself, so callers share one only if they would open the same files in the same way. */
static uint64_t key_of(const struct installation *installation) {
    static const char *const options[] = {"WAVESMITH_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    static gid_t groups[NGROUPS_MAX + 1];
    struct bytes key = {0};
    append_string(&key, installation->jar);
    append_string(&key, installation->java);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const char *value = getenv(options[i]);
        append_string(&key, value ? value : "");
    }
    mode_t mask = umask(0);
    umask(mask);
    append(&key, &mask, sizeof mask);
    groups[0] = getegid();
    int count = getgroups(NGROUPS_MAX, groups + 1);
    append(&key, groups, sizeof *groups * (size_t)(count < 0 ? 1 : count + 1));
    append_identity(&key, "/", false);
    append_identity(&key, "/proc/self/ns/mnt", false);
    append_identity(&key, "/proc/self/ns/user", false);
    return hash_of(&key);
}

/* A server would escape these limits, or impose one caller's on the next. */
static bool is_limited(void) {
    static const int resources[] = {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE};
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return true;
    }
    return false;
}

static int try_to_connect(const struct sockaddr_un *address) {
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (connect(server, (const struct sockaddr *)address, sizeof *address) == 0 &&
        getsockopt(server, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid()) {
        return server;
    }
    close(server);
    return -1;
}

static void close_other_descriptors(void) {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, 3U, ~0U, 0U) == 0) return;
#endif
    for (long descriptor = sysconf(_SC_OPEN_MAX) - 1; descriptor > 2; descriptor--) close((int)descriptor);
}

/* The server gets the lock as its standard input. It is no child of ours, and has none of our pipes or signals. */
static void start_server(const struct installation *installation, char *home, const char *stamp, int lock) {
    pid_t child = fork();
    if (child != 0) {
        if (child > 0) waitpid(child, NULL, 0);
        return;
    }
    int log = openat(lock, "log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (log < 0 || setsid() < 0 || fork() != 0 || chdir("/") != 0) _exit(0);
    dup2(lock, STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    close_other_descriptors();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGTERM, SIG_DFL);
    become((char *[]){"/bin/sh", installation->launcher, "--serve", home, (char *)stamp, NULL});
    _exit(0);
}

int connect_to_server(const struct installation *installation, const char *stamp) {
    const char *folder = is_limited() ? NULL : private_folder();
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    char home[sizeof address.sun_path - sizeof "/socket"];
    if (!folder || snprintf(home, sizeof home, "%s/%016" PRIx64, folder, key_of(installation)) >= (int)sizeof home) return -1;
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", home);

    bool started = false;
    for (int polls = 0; polls < MOST_POLLS; polls++) {
        int server = try_to_connect(&address);
        if (server >= 0) return server;
        mkdir(home, 0700);
        int lock = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        int failure = lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0 ? errno : 0;
        if (!failure && !started) start_server(installation, home, stamp, lock);
        close(lock);
        /* A lock that is free again means that the server which we started has died. */
        if (failure ? failure != EWOULDBLOCK : started) return -1;
        started |= !failure;
        usleep(POLL_MICROSECONDS);
    }
    return -1;
}
