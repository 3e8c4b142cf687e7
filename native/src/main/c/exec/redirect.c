// An audit library for the dynamic loader (LD_AUDIT). A program's RPATH, and a path given to dlopen, come before
// LD_LIBRARY_PATH, where the stand-in is. This keeps both from finding another libamdhip64. It has no C library.

#include <link.h>
#include <stddef.h>

static int starts_with(const char *text, const char *start) {
    while (*start && *text == *start) text++, start++;
    return !*start;
}

unsigned la_version(unsigned version) {
    (void)version;
    return 1;
}

char *la_objsearch(const char *path, uintptr_t *cookie, unsigned origin) {
    (void)cookie;
    const char *name = path;
    for (const char *at = path; *at; at++) {
        if (starts_with(at, "/./libamdhip64")) return (char *)path;
        if (*at == '/') name = at + 1;
    }
    if (!starts_with(name, "libamdhip64.so")) return (char *)path;
    return origin == LA_SER_RUNPATH ? NULL : (char *)(origin == LA_SER_ORIG ? name : path);
}
