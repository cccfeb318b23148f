/* Names with quotes, markup, escapes, line breaks, bad UTF-8 and formulas stay text everywhere. */
#include "cmd/tests/outputs.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

/* A formula, SQL, markup, template braces, a format, escapes in 7 and 8 bits, a right-to-left
 * override, a code point that XML forbids, and bytes that are no UTF-8. */
#define HOSTILE                                                                                    \
    "=1+1,'\");--</script><evil>&amp;{jobs}%s%n\033[2J\033]0;t\a\xc2\x9b\xe2\x80\xae"              \
    "\xef\xbf\xbf\xff\xc0\x80\xed\xa0\x80z"

static char *replaced(const char *text, const char *old, const char *new)
{
    const char *at = strstr(text, old);
    return at ? text_of("%.*s%s%s", (int)(at - text), text, new,
                        replaced(at + strlen(old), old, new))
              : text_of("%s", text);
}

/* Two runs of one program, from a trace with a line break in a name, a Darshan dump and sacct. */
static void import_hostile_job(void)
{
    char *octal = "";
    for (const unsigned char *at = (const unsigned char *)HOSTILE "\r\n=2"; *at; at++)
        octal = text_of("%s\\%03o", octal, *at);
    run_ok("mkdir $T/in");
    write_text("in/"
               "=<evil>\033[2J\n\xff",
               text_of("7 1798874190.000000 execve(\"/bin/%s\", [\"%s\"], 0x1) = 0 <0.1>\n"
                       "7 1798874190.200000 openat(AT_FDCWD, \"/d%s/%s\", O_RDWR) = 3 <0.1>\n"
                       "7 1798874191.000000 write(3, \"\", 90000000) = 90000000 <30.0>\n"
                       "7 1798874222.000000 openat(AT_FDCWD, \"%s\", O_RDWR) = 4 <0.1>\n"
                       "7 1798874223.000000 read(4, \"\", 9000) = 9000 <0.5>\n"
                       "7 1798874224.000000 fsync(3) = 0 <20.0>\n"
                       "7 1798874245.000000 +++ exited with 0 +++\n",
                       octal, octal, octal, octal, octal));
    write_text("in/dump", replaced(read_whole("testdata/darshan/demo.dxt.txt", NULL),
                                   "hostname: ", "hostname: " HOSTILE));
    write_text("in/sacct",
               text_of("JobID|JobName|User|Account|Partition|Cluster|State|Elapsed|NCPUS|TotalCPU\n"
                       "1|%s|%s|%s|%s|%s|COMPLETED|00:01:00|1|00:30.000\n1.0|%s|||||COMPLETED|00:"
                       "01:00|1|00:30.000\n",
                       HOSTILE, HOSTILE, HOSTILE, HOSTILE, HOSTILE, HOSTILE));
    run_ok("iolog-import --as-job 1 $T/in && iolog-import " HEAT3D);
    assert_query("SELECT count(*) > 1 FROM files WHERE instr(path, '<evil>')", "1");
    choose_job(query("SELECT job FROM jobs WHERE job_id = 1 AND instr(name, '<evil>')"));
}

static void assert_harmless(const char *text, const char *command)
{
    cr_assert_null(u8_check((const uint8_t *)text, strlen(text)), "%s: not UTF-8", command);
    cr_assert(!strpbrk(text, "\033\a\r") && !strstr(text, "\xc2\x9b") &&
                  !strstr(text, "\xe2\x80\xae"),
              "%s printed a control character", command);
}

static void assert_inert_csv(const char *text, const char *command)
{
    int width = 0, fields = 1;
    bool quoted = false;
    for (const char *at = text; *at; at++) {
        quoted ^= *at == '"';
        if (quoted || (*at != ',' && *at != '\n'))
            continue;
        cr_assert_neq(at[1 + (at[1] == '"')], '=', "%s printed a formula", command);
        if (*at == '\n') {
            cr_assert(!width || fields == width, "%s printed ragged rows", command);
            width = fields;
        }
        fields = *at == '\n' ? 1 : fields + 1;
    }
    cr_assert(!quoted);
}

static void assert_inert_markup(const char *file)
{
    const char *text = read_whole(scratch(file), NULL);
    assert_harmless(text, file);
    cr_assert_null(strstr(text, "<evil"), "%s holds markup from a name", file);
}

static void check_formats(const char *command)
{
    struct result csv = run("%s --format csv", command), json = run("%s --format json", command);
    assert_harmless(text_of("%s%s%s%s", csv.out, csv.err, json.out, json.err), command);
    assert_inert_csv(csv.out, command);
    json_t *rows = json_loads(json.out, 0, NULL);
    cr_assert(json.status || json_is_array(rows), "%s printed no JSON", command);
    json_decref(rows);
}

Test(hostile_text, in_reports)
{
    import_hostile_job();
    for (char **report = all_reports(); *report; report++) {
        const char *command = text_of("%s %s", *report, job_option(*report));
        struct result table = run("%s", command);
        cr_assert_leq(table.status, 1, "%s: %s", command, table.err);
        assert_harmless(text_of("%s%s", table.out, table.err), command);
        cr_assert_null(strstr(table.out, "\n=2"), "%s broke a line in a name", command);
        if (strstr(command, "page.html"))
            assert_inert_markup("page.html");
        else
            check_formats(command);
    }
    assert_holds(run_ok("iolog-report --top-files"), "<evil>&amp;{jobs}%s%n\\x1b[2J");
}

Test(hostile_text, in_figures)
{
    import_hostile_job();
    for (char **figure = all_figures(); *figure; figure++) {
        const char *command = text_of("%s --job $JOB", *figure);
        struct result drawn =
            run("%s -o $T/a.svg && %s -o $T/a.pdf && cd $T && %s", command, command, command);
        cr_assert(!drawn.status || strstr(command, "--messages"), "%s: %s", command, drawn.err);
        assert_harmless(text_of("%s%s", drawn.out, drawn.err), command);
        assert_inert_markup("a.svg");
        check_formats(command);
    }
    check_formats("iolog-plot --job $JOB --heatmap --by host");
    check_formats("iolog-plot --job $JOB --heatmap --by dir");
}

/* Python's sqlite3 refuses a whole row for one byte that is not UTF-8. */
Test(hostile_text, in_views)
{
    import_hostile_job();
    const char *all =
        query("SELECT 'SELECT * FROM ' || name || ';' FROM sqlite_master WHERE type = 'view'");
    const char *rows = query(all);
    cr_assert_null(u8_check((const uint8_t *)rows, strlen(rows)));
    assert_harmless(run_ok("iolog-sql \"%s\"", all), "iolog-sql");
    check_formats("iolog-sql 'SELECT * FROM jobs'");
    check_formats("iolog-sql 'SELECT * FROM files'");
}

Test(hostile_text, in_messages)
{
    import_hostile_job();
    setenv("NAME", HOSTILE, 1);
    write_text("cut", text_of("%s%s\n", read_whole("testdata/heat3d/sacct.txt", NULL), HOSTILE));
    static const char *const commands[] = {"iolog-import \"$NAME\" $T/cut",
                                           "iolog-import --db \"$T/in/$NAME\" $T/cut",
                                           "iolog-report --job \"$NAME\"",
                                           "iolog-report \"--$NAME\"",
                                           "iolog-report --jobs --sort \"$NAME\"",
                                           "iolog-sql \"$NAME\"",
                                           "iolog \"$NAME\"",
                                           "iolog-plot -o \"$T/$NAME\"",
                                           "iolog-remove --dry-run --job 1",
                                           "iolog-remove --input $T/in"};
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++)
        assert_harmless(run("%s 2>&1", commands[i]).out, commands[i]);
}

Test(hostile_text, in_shown_sql)
{
    import_hostile_job();
    setenv("USER_NAME", query("SELECT user FROM jobs WHERE instr(user, '<evil>')"), 1);
    for (char **report = all_reports(); *report; report++) {
        const char *command = text_of("%s --user \"$USER_NAME\" --exclude \"$USER_NAME\"", *report);
        struct result shown = run("%s --show-sql", command);
        assert_harmless(shown.out, command);
        if (!shown.status)
            query(shown.out);
    }
    assert_holds(query(run_ok("iolog-report --jobs --user \"$USER_NAME\" --show-sql")), "<evil>");
}

/* The programs never take up the locale, so none can change a number, an order or a letter's case.
 */
Test(hostile_text, in_any_locale)
{
    import_hostile_job();
    const char *all = "export LC_ALL=%s; iolog-report --top-files; iolog-report --job 1;"
                      " iolog-sql --format csv 'SELECT * FROM files'; iolog-plot --job 1 --heatmap "
                      "-o $T/a.svg; cat $T/a.svg";
    const char *plain = run_ok(all, "C");
    static const char *const others[] = {"C.UTF-8", "de_DE.UTF-8", "tr_TR.ISO-8859-9"};
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++)
        cr_assert(strcmp(run_ok(all, others[i]), plain) == 0, "%s differs", others[i]);
    cr_assert_str_empty(run("grep -l setlocale $IOLOG_BIN/*").out);
}
