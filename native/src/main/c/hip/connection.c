// Each thread of the program has a connection to the runtime. So has each agent: a thread that calls what it is told to.

#include "connection.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define LARGEST_ARENA (1ULL << 38)

struct connection {
    int socket;
    struct connection *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct connection *connections;
static pthread_key_t own_connection;
static struct hello greeting;
static const char *socket_path;
static bool tried;
static _Atomic word names_callers;
static _Thread_local bool is_agent;

static bool transfer(int socket, void *bytes, size_t size, bool sends) {
    for (char *at = bytes; size > 0;) {
        ssize_t done = sends ? send(socket, at, size, MSG_NOSIGNAL) : recv(socket, at, size, 0);
        if (done > 0) {
            at += done;
            size -= (size_t)done;
        } else if (done == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

static void disconnect(void *connection) {
    pthread_mutex_lock(&lock);
    struct connection **link = &connections;
    while (*link != connection) link = &(*link)->next;
    close((*link)->socket);
    *link = (*link)->next;
    pthread_mutex_unlock(&lock);
    free(connection);
}

static struct connection *connect_as(bool agent) {
    struct connection *connection = malloc(sizeof *connection);
    if (!connection) return NULL;
    pthread_mutex_lock(&lock);
    *connection = (struct connection){socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), connections};
    connections = connection;
    pthread_mutex_unlock(&lock);

    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", socket_path);
    struct ucred peer;
    socklen_t size = sizeof peer;
    struct hello hello = greeting;
    hello.is_agent = agent;
    word answer;
    if (connect(connection->socket, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(connection->socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0) {
        // Yama lets only ancestors open a process's memory, unless it names another. Without Yama this fails, harmlessly.
        prctl(PR_SET_PTRACER, peer.pid, 0, 0, 0);
        if (transfer(connection->socket, &hello, sizeof hello, true) &&
            transfer(connection->socket, &answer, sizeof answer, false)) {
            names_callers = answer;
            return connection;
        }
    }
    disconnect(connection);
    return NULL;
}

static void *obey(void *own) {
    int socket = ((struct connection *)own)->socket;
    is_agent = true;
    for (struct order order; transfer(socket, &order, sizeof order, false);) {
        word result = ((word (*)(word, word, word))order.function)(order.arguments[0], order.arguments[1], order.arguments[2]);
        transfer(socket, &result, sizeof result, true);
    }
    disconnect(own);
    return NULL;
}

// An agent blocks all signals, so that they go to the program's own threads.
static word start_agent(void) {
    struct connection *connection = connect_as(true);
    if (!connection) return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, obey, connection) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pthread_detach(thread);
    } else {
        disconnect(connection);
    }
    return started;
}

// Through the program's own streams, so that a kernel's text stands in order with the host's.
static void print(const char *text, size_t size, word is_error) {
    FILE *stream = is_error ? stderr : stdout;
    fwrite(text, 1, size, stream);
    fflush(stream);
}

const char *own_path(void) {
    Dl_info found;
    return dladdr(&greeting, &found) ? found.dli_fname : "";
}

static void *find_symbol(const char *name) { return dlsym(dlopen(own_path(), RTLD_LAZY | RTLD_NOLOAD), name); }

static bool prepare_greeting(void) {
    greeting = (struct hello){.process = (word)getpid(),
                              .token_address = (word)&greeting.token,
                              .major_version = HIP_MAJOR_VERSION,
                              .start_agent = (word)start_agent,
                              .advise = (word)madvise,
                              .print = (word)print,
                              .find_symbol = (word)find_symbol};
    int file = memfd_create("wavesmith", MFD_CLOEXEC);
    if (file < 0 || getrandom(&greeting.token, sizeof(word), 0) != sizeof(word)) return false;
    for (word size = LARGEST_ARENA; size >= 1 << 24; size /= 4) {
        void *arena = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
        if (arena != MAP_FAILED) {
            madvise(arena, size, MADV_DONTDUMP);
            madvise(arena, size, MADV_NOHUGEPAGE);
            greeting.arena_descriptor = (word)file;
            greeting.arena_address = (word)arena;
            greeting.arena_size = size;
            return ftruncate(file, (off_t)size) == 0;
        }
    }
    return false;
}

static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

static bool start(void) {
    pthread_mutex_lock(&starting);
    if (!tried) {
        tried = true;
        socket_path = runtime_socket();
        if (!socket_path || pthread_key_create(&own_connection, disconnect) != 0 || !prepare_greeting() || !start_agent()) {
            fputs("wavesmith: error: this process cannot reach the emulated GPU, so it has no device\n", stderr);
            socket_path = NULL;
        }
    }
    pthread_mutex_unlock(&starting);
    return socket_path != NULL;
}

bool exchange(const char *name, const word *arguments, word caller, struct reply *reply) {
    if (!start()) return false;
    struct connection *connection = pthread_getspecific(own_connection);
    if (!connection) {
        connection = connect_as(false);
        if (!connection) return false;
        pthread_setspecific(own_connection, connection);
    }
    struct request request = {.name = (word)name};
    memcpy(request.arguments, arguments, sizeof request.arguments);
    if (names_callers) {
        // The first frames are this function, forward and enter.
        void *frames[3 + CALLER_WORDS] = {0};
        backtrace(frames, 3 + CALLER_WORDS);
        memcpy(request.callers, frames + 3, sizeof request.callers);
    }
    request.callers[0] = caller;
    return transfer(connection->socket, &request, sizeof request, true) &&
           transfer(connection->socket, reply, sizeof *reply, false);
}

bool may_wait_for_runtime(void) { return socket_path && !is_agent; }

void forget_connections(void) {
    for (; connections; connections = connections->next) close(connections->socket);
    if (socket_path) {
        close((int)greeting.arena_descriptor);
        pthread_key_delete(own_connection);
    }
    lock = starting = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    socket_path = NULL;
    tried = false;
}
