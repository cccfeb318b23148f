/* What every command shares: option tables, help, messages and the exit status. */
#ifndef IOLOG_CLI_H
#define IOLOG_CLI_H

#include "sql/select.h"

enum exit_status {
    EXIT_DONE,
    EXIT_FAILED, /* something could not be read or done */
    EXIT_USAGE,  /* a wrong or ambiguous call */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order in which tables read well */
struct cli_option {
    const char *name;
    char letter;
    const char *argument; /* its name in the help; NULL if the option takes none */
    const char *help;
    /* Stores the argument through `target`. Returns NULL, or what the argument should have been. */
    const char *(*take)(const struct cli_option *option, const char *argument);
    void *target;
    int constant;
};

struct cli_group {
    const char *title;
    const struct cli_option *options; /* the last has no name */
};

struct cli_command {
    const char *name, *operands, *summary;
    const struct cli_group *groups; /* the last has no title */
    const char *examples;           /* lines */
    void (*more_help)(void);
};

/* Takers, by the type of their target. */
const char *cli_flag(const struct cli_option *option, const char *argument);   /* bool */
const char *cli_text(const struct cli_option *option, const char *argument);   /* const char * */
const char *cli_list(const struct cli_option *option, const char *argument);   /* text_list */
const char *cli_count(const struct cli_option *option, const char *argument);  /* int64_t */
const char *cli_number(const struct cli_option *option, const char *argument); /* double */
const char *cli_date(const struct cli_option *option, const char *argument);   /* double */
/* A const struct cli_option *, which gets this option; two of one target exclude each other. */
const char *cli_choice(const struct cli_option *option, const char *argument);

/* Takes the options and returns the operands. Exits for --help, --version and a wrong call. */
struct text_list cli_parse(const struct cli_command *command, int argc, char **argv);

/* Messages go to standard error as one line, harmless whatever their arguments hold. */
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Returns EXIT_FAILED. */
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void cli_misuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Returns `memory`, or exits if it is NULL. */
void *cli_need(void *memory) __attribute__((returns_nonnull));

/* Between these two, Ctrl-C and its kin are only noted. The second, which cli_finish() also calls,
 * then dies of the signal. */
void cli_defer_signals(void);
void cli_restore_signals(void);
/* The signal noted, or 0. */
int cli_interrupted(void);
/* The status for main() to return: `status`, unless standard output could not be written. */
int cli_finish(int status);

/* Seconds on a clock that never jumps. */
double clock_s(void);

/* --db FILE, else $IOLOG_DB, else iolog.db. */
extern const char *cli_db;
#define CLI_DB_OPTION                                                                              \
    {                                                                                              \
        "db", 0, "FILE", "the store (default: $IOLOG_DB, else iolog.db)", cli_text, &cli_db, 0     \
    }
const char *cli_store_path(void);
/* Opens it, saying so if it has to wait for a lock. */
bool cli_open_store(struct store *store, enum store_mode mode);
/* Closes it. Reports its failure if it had one, and then returns EXIT_FAILED for `status`. */
int cli_close_store(struct store *store, int status);

#endif
