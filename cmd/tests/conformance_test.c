/* Every Darshan log in the corpus, imported by the command and read back through the public views,
 * against the expected output beside it. */
#include "cmd/tests/conformance.h"

#include "cmd/tests/run.h"

#include <archive.h>
#include <criterion/criterion.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

sqlite3_stmt *conformance_query(const struct conformance *check, const char *sql)
{
    sqlite3_stmt *query;
    if (sqlite3_prepare_v2(check->db, sql, -1, &query, NULL) != SQLITE_OK)
        cr_assert_fail("%s: %s", sql, sqlite3_errmsg(check->db));
    return query;
}

void for_each_line(const char *path, void (*take)(void *context, char *line), void *context)
{
    static char buffer[1 << 18];
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_xz(archive);
    archive_read_support_format_raw(archive);
    cr_assert_eq(archive_read_open_filename(archive, path, 1 << 16), ARCHIVE_OK, "%s", path);
    cr_assert_eq(archive_read_next_header(archive, &entry), ARCHIVE_OK, "%s", path);
    size_t kept = 0;
    ssize_t added;
    while ((added = archive_read_data(archive, buffer + kept, sizeof buffer - kept)) > 0) {
        char *line = buffer, *end = buffer + kept + added, *ending;
        for (; (ending = memchr(line, '\n', (size_t)(end - line))); line = ending + 1) {
            *ending = '\0';
            take(context, line);
        }
        kept = (size_t)(end - line);
        memmove(buffer, line, kept);
    }
    archive_read_free(archive);
    cr_assert(added == 0 && kept == 0, "%s", path);
}

/* NULL if the log has no such output. */
static const char *output_beside(const char *log, const char *kind)
{
    char *path = text_of("%.*s.%s.txt.xz", (int)(strstr(log, ".darshan") - log), log, kind);
    return access(path, R_OK) == 0 ? path : NULL;
}

static struct conformance check_logs(const char *pattern, size_t least)
{
    struct conformance check = {0};
    const char *store = scratch("one.db");
    glob_t logs;
    cr_assert_eq(glob(corpus(text_of("darshan/%s", pattern)), GLOB_BRACE, NULL, &logs), 0);
    cr_assert_geq(logs.gl_pathc, least);
    for (size_t i = 0; i < logs.gl_pathc; i++) {
        check.log = logs.gl_pathv[i];
        unlink(store);
        run_ok("iolog-import --quiet --db '%s' '%s'", store, check.log);
        cr_assert_eq(sqlite3_open_v2(store, &check.db, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
        const char *older = output_beside(check.log, "all-3.1.6");
        compare_counters(&check, output_beside(check.log, "parser"),
                         older ? older : output_beside(check.log, "all-3.5.0"));
        compare_segments(&check, output_beside(check.log, "dxt"));
        cr_assert_eq(sqlite3_close(check.db), SQLITE_OK);
    }
    globfree(&logs);
    return check;
}

/* The 3.x logs are in two tests, so that both cores have work. The counts are of the lines
 * of expected output. */
Test(conformance, darshan_3_first_half)
{
    struct conformance check = check_logs("[a-m]*.darshan", 45);
    cr_assert(check.counters >= 1097623 && check.segments >= 10007);
    cr_assert(check.faults[Q1_ZEROED_SPREAD] && check.faults[Q15_SKIPPED_APXC] &&
              check.faults[Q16_UNSWAPPED_TIMES]);
}

Test(conformance, darshan_3_second_half)
{
    struct conformance check = check_logs("[!a-m]*.darshan", 55);
    cr_assert(check.counters >= 357100 && check.segments >= 149718);
    cr_assert(check.faults[Q2_DROPPED_FOPENS] && check.faults[Q6_RESIZED_HEATMAP] &&
              check.faults[Q7_SHIFTED_TARGETS]);
}

Test(conformance, darshan_2)
{
    struct conformance check = check_logs("{*-2.[0-9].*,harms_*}.darshan.{gz,bz2}", 29);
    cr_assert_geq(check.counters, 336798);
    for (int fault = 0; fault < TOOL_FAULTS; fault++)
        cr_assert_eq(check.faults[fault], 0);
}

Test(conformance, the_two_dumps_of_a_log_are_that_log)
{
    static const char *const names[] = {"ior_hdf5_example", "partial_data_dxt", "dxt"};
    const char *sql = "SELECT logs, files, read_bytes, written_bytes, round(io_s, 2), incomplete,"
                      " (SELECT group_concat(incomplete) FROM logs),"
                      " (SELECT count(*) FROM events), (SELECT count(*) FROM stripes) FROM jobs";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *stem = corpus(text_of("darshan/%s", names[i]));
        run_ok("rm -f $T/*.db && iolog-import --db $T/log.db %s.darshan && "
               "iolog-import %s.dxt.txt.xz %s.parser.txt.xz",
               stem, stem, stem);
        const char *expected = query_in("log.db", sql);
        assert_query(sql, expected);
        run_ok("iolog-import %s.darshan", stem);
        assert_query(sql, expected);
    }
}
