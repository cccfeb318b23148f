/* Text for people: figures in natural units, and names made harmless for a terminal. Nothing here
 * depends on the locale. */
#ifndef IOLOG_TEXT_H
#define IOLOG_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returned by value, so that a call can stand in a printf(): human_bytes(n).text */
struct short_text {
    char text[48];
};

/* Unknown, as NAN or PARSE_NONE, is "-". */
struct short_text human_count(int64_t count);     /* 1,647 */
struct short_text human_bytes(double bytes);      /* 1.5 GiB */
struct short_text human_duration(double seconds); /* 12 ms, 3.4 s, 5 min 7 s, 2 h 5 min */
struct short_text human_date(double time);        /* 2027-01-02 20:16:27, in the local zone */
struct short_text human_share(double fraction);   /* 84% */
struct short_text human_number(double number);    /* three or more significant digits */
/* "1 file", "1,647 files" */
struct short_text human_things(int64_t count, const char *thing);

/* With control characters and stray bytes spelled as escapes; to be freed. */
char *safe_text(const char *text);
/* The columns that safe text takes on a terminal. */
int text_columns(const char *text);
/* Shortens safe text in place to `width` columns, by dropping from its middle. */
void shorten_text(char *text, int width);

#endif
