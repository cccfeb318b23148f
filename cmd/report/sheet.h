/* A report for people, as text or as HTML: a title, labelled facts, remarks and tables. All text is
 * made safe here.
 *
 * A card is a file of sql/reports/cards/ whose comments say how its rows read:
 *
 *   -- fact: LABEL: PHRASE    a labelled line per row
 *   -- list: LABEL: PHRASE    one labelled line for all rows
 *   -- say: PHRASE            a remark per row
 *   --   MORE                 continues the phrase above
 *
 * In a label or phrase, {column} is the value as a table shows it, {column:noun} counts the noun,
 * and {?column} and {!column} require a value to be true or false. A [part], or the whole line, is
 * left out if a value in it is unknown or a requirement fails. */
#ifndef IOLOG_SHEET_H
#define IOLOG_SHEET_H

#include "cmd/common/table.h"

struct sheet {
    FILE *out;
    bool html;
    const char *section; /* begun, and with nothing in it yet */
    bool started, in_facts;
    struct short_text label; /* of the fact just printed */
};

void sheet_title(struct sheet *sheet, const char *text);
/* A heading on a page and a blank line in text, unless nothing follows it. "" has no heading. */
void sheet_section(struct sheet *sheet, const char *heading);
void sheet_fact(struct sheet *sheet, const char *label, const char *text);
/* Frees the text, which may be NULL. */
void sheet_remark(struct sheet *sheet, char *text);
/* Why figures are lower bounds and what to change, if they are; as a fact, given a label. */
void sheet_incomplete(struct sheet *sheet, const struct selection *selection, const char *label);
/* Call this before writing to `out` directly. */
void sheet_make_way(struct sheet *sheet);

/* Prints cards, named without their folder and separated by commas. Returns the number of rows. */
int64_t sheet_cards(struct sheet *sheet, const struct selection *selection, const char *names,
                    const struct placeholder *extra);

#endif
