#pragma once

#include <stdbool.h>

#include "protocol.h"

// Sends a request on this thread's connection, which it opens if need be. False if there is no runtime to answer.
bool exchange(const char *name, const word *arguments, word caller, struct reply *reply);

// Whether this process has a runtime, and this thread is one of the program's own.
bool may_wait_for_runtime(void);

// In the child of a fork, which starts afresh with a device of its own.
void forget_connections(void);

// The socket of the runtime. For a program that `wavesmith exec` did not start, this starts one. Null on failure.
const char *runtime_socket(void);

// Ends a runtime that runtime_socket started, and the process too if its exit status has to change.
void stop_own_runtime(void);

// The path of this library.
const char *own_path(void);
