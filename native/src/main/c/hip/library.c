// The stand-in for libamdhip64. It sends each call to the runtime in Java, but for the few that only keep a note.

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

#define TEXT(x) #x
#define SONAME(stem, version) stem ".so." TEXT(version)

enum { MISSING_CONFIGURATION = 52, NO_DEVICE = 100, DEEPEST_CONFIGURATION = 16 };

// What stands between <<< and >>>, as the registers hold it. A launch's arguments may themselves launch.
struct configuration {
    word grid[2], block[2], shared_bytes, stream;
    word caller;
};

static _Thread_local struct configuration configurations[DEEPEST_CONFIGURATION];
static _Thread_local unsigned depth;
static _Thread_local word last_error;

// The launch itself comes from a stub, whose line is the kernel's. This is where the <<< stands.
static _Thread_local word launch_site;

static pthread_mutex_t registering = PTHREAD_MUTEX_INITIALIZER;
static struct registration *registrations;
static size_t noted, room, sent;

// A library registers thousands of kernels as it loads, and many processes never use one.
word note_registration(const char *name, const word *arguments) {
    pthread_mutex_lock(&registering);
    if (noted == room) {
        room = 2 * room + 64;
        registrations = realloc(registrations, room * sizeof *registrations);
        if (!registrations) abort();
    }
    registrations[noted++] = (struct registration){(word)name, {arguments[0], arguments[1], arguments[2], arguments[3]}};
    pthread_mutex_unlock(&registering);
    // A fat binary's handle is its own address.
    return arguments[0];
}

static void send_registrations(void) {
    pthread_mutex_lock(&registering);
    if (sent < noted) {
        word arguments[ARGUMENT_WORDS] = {(word)(registrations + sent), noted - sent};
        struct reply reply;
        exchange("register", arguments, 0, &reply);
        sent = noted;
    }
    pthread_mutex_unlock(&registering);
}

__attribute__((noinline)) word forward(const char *name, const word *arguments) {
    int callers_errno = errno;
    send_registrations();
    struct reply reply;
    // The return address lies just above the words that enter has laid out.
    word caller = launch_site ? launch_site : arguments[ARGUMENT_WORDS];
    launch_site = 0;
    if (!exchange(name, arguments, caller, &reply)) {
        bool gives_text = strstr(name, "GetError") && !strstr(name, "Drv");
        reply = (struct reply){gives_text ? (word) "the emulated GPU cannot be reached" : NO_DEVICE, NO_DEVICE};
    }
    if (reply.last_error >= 0) last_error = (word)reply.last_error;
    errno = callers_errno;
    return reply.result;
}

word peek_error(void) { return last_error; }

word take_error(void) {
    word error = last_error;
    last_error = 0;
    return error;
}

word push_configuration(const char *name, const word *arguments) {
    (void)name;
    if (depth == DEEPEST_CONFIGURATION) return last_error = MISSING_CONFIGURATION;
    memcpy(&configurations[depth], arguments, sizeof *configurations);
    configurations[depth++].caller = arguments[ARGUMENT_WORDS];
    return 0;
}

word pop_configuration(const char *name, const word *arguments) {
    (void)name;
    if (depth == 0) return last_error = MISSING_CONFIGURATION;
    const struct configuration *top = &configurations[--depth];
    memcpy((void *)arguments[0], top->grid, 3 * sizeof(uint32_t));
    memcpy((void *)arguments[1], top->block, 3 * sizeof(uint32_t));
    *(word *)arguments[2] = top->shared_bytes;
    *(word *)arguments[3] = top->stream;
    launch_site = top->caller;
    return 0;
}

static void *compiler;

// HIP 5 has hiprtc in libamdhip64 itself, so the one that this library hides is looked for along the search path.
static void open_compiler(void) {
    compiler = dlopen(SONAME("libhiprtc", HIP_MAJOR_VERSION), RTLD_LAZY);
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size, *search;
    if (compiler || dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0 || !(search = malloc(size.dls_size))) return;
    *search = size;
    unsigned count = dlinfo(program, RTLD_DI_SERINFO, search) == 0 ? search->dls_cnt : 0;
    for (unsigned i = 0; i < count && !compiler; i++) {
        char path[PATH_MAX];
        // redirect.c lets a path with "/./" through.
        snprintf(path, sizeof path, "%s/./" SONAME("libamdhip64", HIP_MAJOR_VERSION), search->dls_serpath[i].dls_name);
        compiler = dlopen(path, RTLD_LAZY | RTLD_DEEPBIND);
        if (compiler == dlopen(own_path(), RTLD_LAZY | RTLD_NOLOAD)) compiler = NULL;
    }
    free(search);
}

// hiprtc is a compiler and needs no GPU, so the user's own does the work. Without one, the runtime refuses the call.
word call_compiler(const char *name, const word *a) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_compiler);
    word (*function)(word, word, word, word, word, word, word, word) = compiler ? dlsym(compiler, name) : NULL;
    return function ? function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]) : forward(name, a);
}

static void start_afresh(void) {
    registering = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    sent = 0;
    forget_connections();
}

__attribute__((constructor)) static void begin(void) { pthread_atfork(NULL, NULL, start_afresh); }

// This runs after the destructors of all that use the library. Work that is still queued is run and checked.
__attribute__((destructor)) static void end(void) {
    if (!may_wait_for_runtime()) return;
    word arguments[ARGUMENT_WORDS] = {0};
    struct reply reply;
    exchange("exit", arguments, 0, &reply);
    stop_own_runtime();
}
