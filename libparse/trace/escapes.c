#include "libparse/trace/escapes.h"

const char *skip_string(const char *at, const char *end)
{
    for (at++; at < end; at++) {
        if (*at == '"')
            return at + 1;
        at += *at == '\\' && at + 1 < end;
    }
    return end;
}

struct span quoted(struct span text)
{
    if (!span_size(text) || *text.at != '"')
        return (struct span){NULL, NULL};
    const char *end = skip_string(text.at, text.end);
    return (struct span){text.at + 1, end - (end > text.at + 1)};
}

static int hex_digit(char c)
{
    return is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Takes what follows a backslash. The text ends with a NUL, which stops every look ahead. */
static char take_escape(const char **text)
{
    static const char letters[] = "tnvfr", codes[] = "\t\n\v\f\r";
    const char *at = *text, *letter = strchr(letters, *at);
    int code = 0;
    if (*at == 'x' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0) {
        code = hex_digit(at[1]) * 16 + hex_digit(at[2]);
        at += 3;
    } else if (*at >= '0' && *at <= '7') {
        while (at < *text + 3 && *at >= '0' && *at <= '7')
            code = code * 8 + *at++ - '0';
    } else if (*at) {
        code = (unsigned char)(letter ? codes[letter - letters] : *at);
        at++;
    }
    *text = at;
    return (char)code;
}

bool append_unescaped(struct text *text, struct span escaped, struct reading *reading)
{
    size_t start = text->size;
    if (!text_append(text, escaped, reading))
        return false;
    char *out = memchr(text->at + start, '\\', text->size - start);
    if (!out)
        return true;
    for (const char *at = out, *end = text->at + text->size; at < end; out++) {
        *out = *at++;
        if (*out == '\\')
            *out = take_escape(&at);
    }
    *out = '\0';
    text->size = (size_t)(out - text->at);
    return true;
}
