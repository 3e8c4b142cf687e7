/* Buffers, and the frames that the client and the server exchange: a kind, a length of four bytes, and a payload. */
#include "client.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_SIZE = 5 };

void reserve(struct bytes *bytes, size_t more) {
    if (bytes->size + more < bytes->capacity) return;
    bytes->capacity = 2 * (bytes->size + more) + 1;
    bytes->data = realloc(bytes->data, bytes->capacity);
    if (!bytes->data) {
        fputs("wavesmith: error: out of memory\n", stderr);
        exit(2);
    }
}

void append(struct bytes *bytes, const void *data, size_t size) {
    reserve(bytes, size);
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void append_string(struct bytes *bytes, const char *string) {
    append(bytes, string, strlen(string) + 1);
}

size_t write_all(int descriptor, const char *data, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t count = write(descriptor, data + done, size - done);
        if (count < 0 && errno != EINTR) break;
        if (count > 0) done += (size_t)count;
    }
    return done;
}

static bool read_all(int descriptor, char *data, size_t size) {
    while (size > 0) {
        ssize_t count = read(descriptor, data, size);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        data += count;
        size -= (size_t)count;
    }
    return true;
}

bool send_frame(int server, char kind, const char *payload, size_t size) {
    struct bytes frame = {0};
    uint32_t length = htonl((uint32_t)size);
    append(&frame, &kind, 1);
    append(&frame, &length, sizeof length);
    append(&frame, payload, size);
    bool sent = write_all(server, frame.data, frame.size) == frame.size;
    free(frame.data);
    return sent;
}

char receive_frame(int server, struct bytes *payload) {
    char header[HEADER_SIZE];
    uint32_t length;
    if (!read_all(server, header, sizeof header)) return 0;
    memcpy(&length, header + 1, sizeof length);
    payload->size = 0;
    reserve(payload, ntohl(length));
    payload->size = ntohl(length);
    return read_all(server, payload->data, payload->size) ? header[0] : 0;
}
