/* Option tables: parsing by them, and the help that they describe. */
#include "cmd/common/cli.h"
#include "cmd/common/text.h"

#include <errno.h>
#include <getopt.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_OPTIONS 64
#define FIRST_LONG 256
#define HELP_COLUMN 24

const char *cli_flag(const struct cli_option *option, const char *argument)
{
    (void)argument;
    *(bool *)option->target = true;
    return NULL;
}

const char *cli_text(const struct cli_option *option, const char *argument)
{
    *(const char **)option->target = argument;
    return *argument ? NULL : "a value that is not empty";
}

const char *cli_list(const struct cli_option *option, const char *argument)
{
    struct text_list *list = option->target;
    if (!parse_reserve(&list->items, &list->capacity, list->count + 1, sizeof *list->items))
        cli_need(NULL);
    list->items[list->count++] = argument;
    return *argument ? NULL : "a value that is not empty";
}

const char *cli_count(const struct cli_option *option, const char *argument)
{
    size_t digits = strspn(argument, "0123456789");
    *(int64_t *)option->target = strtoll(argument, NULL, 10);
    return digits && digits < 16 && !argument[digits] ? NULL : "a whole number";
}

const char *cli_number(const struct cli_option *option, const char *argument)
{
    char *end;
    double number = *(double *)option->target = strtod(argument, &end);
    return end > argument && !*end && isfinite(number) ? NULL : "a number";
}

const char *cli_date(const struct cli_option *option, const char *argument)
{
    static const char *const forms[] = {
        "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M",
        "%Y-%m-%d",          "%Y/%m/%d",          "%Y-%m",
    };
    const char *wanted = "a local date such as 2027-01-31 or 2027-01-31T14:00, or @SECONDS";
    if (*argument == '@')
        return cli_number(option, argument + 1) ? wanted : NULL;
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        struct tm date = {.tm_mday = 1, .tm_isdst = -1};
        const char *end = strptime(argument, forms[i], &date);
        int day = date.tm_mday;
        if (!end || *end || strspn(argument, "0123456789") != 4)
            continue;
        *(double *)option->target = (double)mktime(&date);
        return date.tm_mday == day ? NULL : "a day that exists";
    }
    return wanted;
}

const char *cli_choice(const struct cli_option *option, const char *argument)
{
    (void)argument;
    const struct cli_option **chosen = option->target;
    if (*chosen && *chosen != option)
        cli_misuse("--%s and --%s cannot be used together", (*chosen)->name, option->name);
    *chosen = option;
    return NULL;
}

static void print_option(char letter, const char *name, const char *argument, const char *help)
{
    int width = letter ? printf("  -%c, ", letter) : printf("  ");
    width += printf("--%s%s%s", name, argument ? " " : "", argument ? argument : "");
    printf("%*s%s\n", width + 2 < HELP_COLUMN ? HELP_COLUMN - width : 2, "", help);
}

static void print_help(const struct cli_command *command)
{
    printf("Usage: %s [OPTION...]%s%s\n%s\n", command->name, *command->operands ? " " : "",
           command->operands, command->summary);
    for (const struct cli_group *group = command->groups; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const struct cli_option *option = group->options; option->name; option++)
            print_option(option->letter, option->name, option->argument, option->help);
    }
    puts("\nHelp:");
    print_option('h', "help", NULL, "print this help");
    print_option(0, "version", NULL, "print the version");
    if (command->more_help)
        command->more_help();
    puts("\nExamples:");
    for (const char *line = command->examples; *line; line += strcspn(line, "\n") + 1)
        printf("  %.*s\n", (int)strcspn(line, "\n"), line);
}

struct option_table {
    const struct cli_option *options[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 3];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
};

static void build_table(const struct cli_command *command, struct option_table *table)
{
    char *letter = stpcpy(table->letters, ":h");
    for (const struct cli_group *group = command->groups; group->title; group++) {
        for (const struct cli_option *option = group->options;
             option->name && table->count < MAX_OPTIONS; option++) {
            table->longs[table->count] =
                (struct option){option->name, option->argument ? required_argument : no_argument,
                                NULL, option->letter ? option->letter : FIRST_LONG + table->count};
            table->options[table->count++] = option;
            if (option->letter)
                *letter++ = option->letter;
            if (option->letter && option->argument)
                *letter++ = ':';
        }
    }
    table->longs[table->count] = (struct option){"help", no_argument, NULL, 'h'};
    table->longs[table->count + 1] = (struct option){"version", no_argument, NULL, 'V'};
}

struct text_list cli_parse(const struct cli_command *command, int argc, char **argv)
{
    static struct option_table table;
    program_invocation_short_name = (char *)command->name;
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* or every allocation takes a lock */
    /* Left to itself, malloc raises this until freed arrays of many megabytes stay resident. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
    build_table(command, &table);
    for (int code; (code = getopt_long(argc, argv, table.letters, table.longs, NULL)) != -1;) {
        if (code == 'h')
            print_help(command);
        if (code == 'V')
            printf("%s %s\n", command->name, IOLOG_VERSION);
        if (code == 'h' || code == 'V')
            exit(cli_finish(EXIT_DONE));
        if (code == ':')
            cli_misuse("%s needs a value", argv[optind - 1]);
        int at = 0;
        while (at < table.count && table.longs[at].val != code)
            at++;
        if (at == table.count && optopt > 0 && optopt < FIRST_LONG && argv[optind - 1][1] != '-')
            cli_misuse("unknown option -%c", optopt);
        if (at == table.count)
            cli_misuse("unknown or ambiguous option %s", argv[optind - 1]);
        const struct cli_option *option = table.options[at];
        const char *wanted = option->take(option, optarg);
        if (wanted)
            cli_misuse("--%s takes %s, not '%s'", option->name, wanted, optarg);
    }
    return (struct text_list){(const char **)argv + optind, (size_t)(argc - optind), 0};
}
