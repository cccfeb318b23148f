/* Name patterns, programs and full paths. */
#include "sql/import.h"
#include "sql/import/paths.h"
#include "sql/rows.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SHORTEST_HEX_ID 8

/* The 5 of ".h5" and the 3 of ".mp3" name a format, not a file. */
static const char *format_suffix(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot || !isalpha((unsigned char)dot[1]) || strchr(dot, '/'))
        return NULL;
    const char *digits = dot + strcspn(dot, DIGITS);
    return strlen(dot) <= strlen(".hdf5") && strspn(digits, DIGITS) <= 1 ? dot : NULL;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_hex(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f');
}

void path_pattern(const char *path, char *pattern)
{
    const char *suffix = format_suffix(path), *at = path;
    for (const char *copied = path; *at && at != suffix;) {
        if (!is_digit(*at)) {
            *pattern++ = *at++;
            continue;
        }
        const char *start = at, *end = at;
        while (start > copied && is_hex(start[-1]))
            start--;
        while (is_hex(*end))
            end++;
        if (end - start >= SHORTEST_HEX_ID && !isalpha((unsigned char)*end) &&
            (start == path || !isalpha((unsigned char)start[-1]))) {
            pattern -= at - start;
            *pattern++ = '#';
            at = end;
        }
        for (; at < end; at++)
            if (!is_digit(*at) || !is_digit(at[1]))
                *pattern++ = (char)(is_digit(*at) ? '#' : *at);
        copied = at;
    }
    memcpy(pattern, at, strlen(at) + 1);
}

static char *copy_base_name(const char *word, size_t size)
{
    const char *slash = memrchr(word, '/', size);
    return slash ? strndup(slash + 1, size - (size_t)(slash + 1 - word)) : strndup(word, size);
}

static bool is_interpreter(const char *name)
{
    static const char *const interpreters[] = {"python", "pypy", "ipython", "Rscript", "R",  "perl",
                                               "julia",  "ruby", "node",    "bash",    "sh", "lua"};
    for (size_t i = 0; i < sizeof interpreters / sizeof interpreters[0]; i++) {
        size_t size = strlen(interpreters[i]);
        if (strncmp(name, interpreters[i], size) == 0 &&
            name[size + strspn(name + size, DIGITS ".")] == '\0')
            return true;
    }
    return false;
}

static bool word_is(const char *word, size_t size, const char *text)
{
    return size == strlen(text) && memcmp(word, text, size) == 0;
}

/* The script among an interpreter's arguments, or NULL. */
static const char *find_script(const char *word, size_t *size)
{
    for (bool skip = false; *(word += strspn(word, " ")); word += *size) {
        *size = strcspn(word, " ");
        if (word_is(word, *size, "-c") || word_is(word, *size, "-e") || word_is(word, *size, "-"))
            return NULL;
        if (strncmp(word, "--file=", strlen("--file=")) == 0) {
            *size -= strlen("--file=");
            return word + strlen("--file=");
        }
        /* `python -m mpi4py script.py` runs the script. */
        if (!skip && *word != '-' && !word_is(word, *size, "mpi4py") &&
            !word_is(word, *size, "mpi4py.futures"))
            return word;
        skip = word_is(word, *size, "-W") || word_is(word, *size, "-X") ||
               word_is(word, *size, "-t") || word_is(word, *size, "-p");
    }
    return NULL;
}

char *command_program(const char *command, bool *vague)
{
    command += strspn(command, " ");
    size_t size = strcspn(command, " ");
    char *program = size ? copy_base_name(command, size) : NULL;
    *vague = program && is_interpreter(program);
    const char *script = *vague ? find_script(command + size, &size) : NULL;
    if (!script)
        return program;
    free(program);
    *vague = false;
    return copy_base_name(script, size);
}

char *import_full_path(const char *directory, const char *path)
{
    char *joined;
    if (strcmp(path, "-") == 0 || strncmp(path, "-/", 2) == 0)
        return valid_text(path);
    if (asprintf(&joined, "%s/%s", *path == '/' ? "" : directory, path) < 0)
        return NULL;
    char *out = joined;
    for (const char *at = joined; *(at += strspn(at, "/"));) {
        size_t size = strcspn(at, "/");
        if (word_is(at, size, "..")) {
            while (out > joined && *--out != '/')
                continue;
        } else if (!word_is(at, size, ".")) {
            *out++ = '/';
            out = (char *)memmove(out, at, size) + size;
        }
        at += size;
    }
    *out = '\0';
    char *valid = valid_text(out == joined ? "/" : joined);
    free(joined);
    return valid;
}
