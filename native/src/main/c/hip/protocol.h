// What the library and the runtime in Java say to each other: messages of 64-bit words, over a Unix socket.
// The runtime reads and writes the program's memory itself, through /proc, so no message carries data.
// dev.wavesmith.hip.process is the other end.
#pragma once

#define ARGUMENT_WORDS 16
#define CALLER_WORDS 7

#ifndef __ASSEMBLER__
#include <stdint.h>

typedef uint64_t word;

// The first message on each connection. The answer is one word: whether requests should name their callers.
struct hello {
    word is_agent;
    word process;
    word token;  // Random. The runtime finds it again at token_address, and so knows that it has the right process.
    word token_address;
    word major_version;
    word arena_descriptor;  // A sparse file that both sides map, for pinned and managed memory.
    word arena_address;
    word arena_size;
    word start_agent;  // These are functions, for orders.
    word advise;
    word print;
    word find_symbol;
};

// A thread's call of the HIP function whose name lies at an address.
struct request {
    word name;
    word arguments[ARGUMENT_WORDS];
    word callers[CALLER_WORDS];
};

struct reply {
    word result;
    int64_t last_error;  // Negative if it stays as it was.
};

// A function for an agent to call. The answer is one word: its result.
struct order {
    word function;
    word arguments[3];
};

// One call that describes device code. They are kept until a real call needs them.
struct registration {
    word name;
    word arguments[4];
};
#endif
