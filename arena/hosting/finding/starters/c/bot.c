/* A bot for arena. It plays every game, at random: make `choose` cleverer.
 * Log to stderr, since stdout is only for replies. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Just past the JSON value that starts at `p`. The arena writes no spaces between values. */
static const char *skip(const char *p) {
    for (int depth = 0; *p; p++) {
        if (*p == '"') {
            while (*++p != '"') p += *p == '\\';
        } else if (*p == '{' || *p == '[') {
            depth++;
        } else if (depth == 0 && strchr(",:]}", *p)) {
            break;
        } else if (*p == '}' || *p == ']') {
            depth--;
        }
    }
    return p;
}

/* Where the value of `key` starts in an object, or "" if it has none. */
static const char *field(const char *object, const char *key) {
    size_t length = strlen(key);
    for (const char *p = object; (*p == '{' || *p == ',') && p[1] == '"'; p = skip(skip(p + 1) + 1))
        if (!strncmp(p + 2, key, length) && p[2 + length] == '"') return p + length + 4;
    return "";
}

/* field(request, "view") is all that you may know. Return an index into `legal`. */
static int choose(const char *request) {
    int count = 0;
    for (const char *p = field(request, "legal"); *p == '[' || *p == ','; p = skip(p + 1)) count++;
    return rand() % count;
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        const char *type = field(line, "type");
        if (!strncmp(type, "\"hello\"", 7)) puts("{\"type\":\"ready\"}");
        if (!strncmp(type, "\"start\"", 7)) srand(atoi(field(line, "seed"))); /* So that matches repeat. */
        if (!strncmp(type, "\"act\"", 5))
            printf("{\"id\":%d,\"choice\":%d}\n", atoi(field(line, "id")), choose(line));
        fflush(stdout);
    }
    free(line);
    return 0;
}
