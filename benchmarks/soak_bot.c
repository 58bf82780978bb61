/* The soak's bot: `bot HABIT SALT RARITY`. It gives in to its habit in about one match in RARITY.
 * benchmarks/soak_field.py works out the same choices without running it. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *habit;
static int is(const char *name) { return !strcmp(habit, name); }
static long number_after(const char *line, const char *key) { return atol(strstr(line, key) + strlen(key)); }

static int legal_count(const char *line) {
    int depth = 0, count = 1;
    for (const char *p = strstr(line, "\"legal\":[") + 9; depth >= 0; p++) {
        if (*p == '"') while (*++p != '"') p += *p == '\\';
        depth += (*p == '{' || *p == '[') - (*p == '}' || *p == ']');
        count += depth == 0 && *p == ',';
    }
    return count;
}

static void misbehave(int *choice) {
    static char noise[1 << 16];
    memset(noise, 'x', sizeof noise);
    if (is("crasher")) exit(3);
    if (is("sleeper")) for (;;) pause();
    if (is("babbler")) puts("thinking...");
    if (is("cheat")) *choice = 1000000;
    if (is("flooder")) for (;;) fwrite(noise, 1, sizeof noise, stdout);
    if (is("shouter")) for (int i = 0; i < 16; i++) fwrite(noise, 1, sizeof noise, stderr);
    if (is("hog")) {
        for (int i = 0; i < 1024; i++) *(void *volatile *)noise = memset(malloc(1 << 17), 1, 1 << 17);
        for (;;) pause();
    }
    if (is("breeder")) {
        if (fork()) raise(SIGKILL);
        setsid();
        signal(SIGTERM, SIG_IGN);
        for (;;) pause();
    }
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    habit = argv[1];
    uint32_t salt = atol(argv[2]), rarity = atol(argv[3]), state = 0;
    char *line = NULL;
    size_t size = 0;
    for (ssize_t length; (length = getline(&line, &size, stdin)) > 0; fflush(stdout)) {
        if (!strncmp(line, "{\"type\":\"hello\"", 15)) puts("{\"type\":\"ready\"}");
        if (!strncmp(line, "{\"type\":\"start\"", 15)) state = number_after(line, "\"seed\":") + salt;
        if (!strncmp(line, "{\"type\":\"end\"", 13) && is("quitter")) return 0;
        if (strncmp(line, "{\"type\":\"act\"", 13)) continue;
        if (is("hopeless")) return 1;
        long id = number_after(line, "\"id\":");
        state = (state + length) * 2654435761u;
        state ^= state >> 15;
        int choice = (state >> 16) % legal_count(line);
        if (id == 3 && state % rarity == 0) misbehave(&choice);
        printf("{\"id\":%ld,\"choice\":%d}\n", id, choice);
    }
    return 0;
}
