/* The quick client of the resident server. docs/server.md describes what it does, and Frame.java what it says. */
#ifndef WAVESMITH_CLIENT_H
#define WAVESMITH_CLIENT_H

#include <stdbool.h>
#include <stddef.h>

/* What the launcher found. Every path is absolute. */
struct installation {
    char *launcher;
    const char *java;
    const char *jar;
};

struct bytes {
    char *data;
    size_t size;
    size_t capacity;
};

/* frames.c */

/* Ends the process if there is no memory. */
void reserve(struct bytes *bytes, size_t more);
void append(struct bytes *bytes, const void *data, size_t size);
void append_string(struct bytes *bytes, const char *string);
/* Returns how much was written, which is less than the size only after an error. */
size_t write_all(int descriptor, const char *data, size_t size);
bool send_frame(int server, char kind, const char *payload, size_t size);
/* Returns the frame's kind, or 0 if the server has gone. */
char receive_frame(int server, struct bytes *payload);

/* locate.c */

/* The folder of this user's servers; null if there is none that is private. */
const char *private_folder(void);
/* A text that changes whenever the jar or the JVM does. */
const char *stamp_of(const struct installation *installation);
/* Connects to the server that suits this process, starting it if need be. Returns -1 if there is none to be had. */
int connect_to_server(const struct installation *installation, const char *stamp);

/* programs.c */

/* Makes a closed pipe an error of write. Programs that are started later get the caller's setting back. */
void ignore_closed_pipes(void);
/* Replaces this process. Returns only on failure. */
void become(char **words);
/* Runs the program that a frame describes, in this process's place or as its child. Returns its status, or -errno. */
int run_program(const struct bytes *description, bool in_place);
/* Makes standard input start again with the bytes that were taken from it. */
bool restore_input(const struct bytes *taken, bool ended);

#endif
