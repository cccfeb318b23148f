/* Slurm's tables and reports, which turn up among other lines and several to a file. One walk
 * offers each line to every form. A form's _take() function says whether the line was its own, and
 * its _close() sends what it still holds. */
#ifndef IOLOG_SLURM_TEXT_H
#define IOLOG_SLURM_TEXT_H

#include "libparse/slurm/layout.h"

/* What the forms share. */
struct text {
    struct reading *reading;
    struct lines lines;
    struct clock clock;
    struct doubts doubts;
    bool found;        /* some job or step */
    char refusal[400]; /* why a table could not be read, for when nothing else is found */
};

struct line_copy {
    char *at;
    size_t size, capacity;
};

#define MAX_TIME_LINE 100

/* The last reading of each step that sstat has shown. */
struct polls {
    struct parse_index steps;
    bool timed; /* a line above gave the time of this poll */
    struct date date;
    int64_t vague_line; /* or that line had a time with no certain date; otherwise 0 */
    char vague[MAX_TIME_LINE];
};

void polls_take_row(struct polls *polls, struct draft *draft, struct text *text);
/* Any line outside a table either gives the next poll's time, or parts the last time from it. */
bool polls_take_time(struct polls *polls, struct span line, struct text *text);
void polls_close(struct polls *polls, struct text *text);

/* sacct and sstat. */
struct table {
    struct layout layout, candidate;
    bool open, has_header, has_job;
    bool from_squeue;         /* whose rows look much like those of sacct -n */
    bool keeps_blanks;        /* a realigned row had an empty cell before a full one */
    bool loose_header;        /* some line had names with no delimiter between them */
    bool interrupted;         /* other text came after the last row */
    struct line_copy above;   /* the last other line, which dashes would make a header */
    struct line_copy partial; /* a row that goes on in the next line */
    int partial_lines;
    int64_t partial_number;
    struct line_copy job_text; /* the id of the job whose steps follow; empty if unsure */
    size_t job_signs;          /* how many of its cells look like a step's */
    struct draft draft;
    struct polls polls;
    struct cells cells;
};

enum row {
    ROW_READ,
    ROW_FOREIGN,
    ROW_SHORT,   /* too few cells */
    ROW_SHIFTED, /* its values may stand under the wrong names */
};

/* A `strict` reading takes no row with a value that cannot be read. */
enum row row_read(struct table *table, const struct layout *layout, struct span line, bool strict,
                  struct text *text);
bool table_take(struct table *table, struct span line, struct text *text);
void sacct_table_close(struct table *table, struct text *text);
/* Appends to the copy. */
bool line_copy_add(struct line_copy *copy, struct span line, struct reading *reading);

/* scontrol and jobcomp. */
struct pairs {
    bool open;
    struct draft draft;
};

bool pairs_take(struct pairs *pairs, struct span line, struct text *text);
void pairs_close(struct pairs *pairs, struct text *text);

/* seff, nn_seff and sprofile. */
struct report {
    bool open, has_figures;
    unsigned labels;   /* bit per label met */
    int foreign_lines; /* since the last of them */
    double cores_per_node;
    struct draft draft;
};

bool seff_take(struct report *report, struct span line, struct text *text);
void seff_close(struct report *report, struct text *text);
bool sprofile_take(struct report *report, struct span line, struct text *text);
void sprofile_close(struct report *report, struct text *text);

/* A report may have a few lines of a site's own, or of another task's output, among its lines. */
#define MAX_FOREIGN_LINES 4

/* The line without its padding, or the task number that srun --label puts before it. */
static inline struct span report_line(struct span line)
{
    struct span rest = line = span_trim(line);
    uint64_t task;
    return scan_unsigned(&rest, &task) && scan_word(&rest, ": ") ? span_trim(rest) : line;
}

#endif
