/* Cut and garbled copies of every format's samples, through to the reports and figures. Set
 * IOLOG_TEST_SEED for other copies than the usual ones. */
#include "cmd/tests/outputs.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CUTS 24
#define MUTANTS 40
#define JOBS_SHOWN 3
#define ROOM 256 /* by which a mutant may grow */
#define PICK(array, seed) ((array)[next_random(seed) % (sizeof(array) / sizeof((array)[0]))])

static const char *const odd_numbers[] = {"0",
                                          "-1",
                                          "4611686018427387903",
                                          "9223372036854775807",
                                          "18446744073709551615",
                                          "2147483648",
                                          "16777215",
                                          "94670000000000",
                                          "1e308",
                                          "1e-320",
                                          "inf",
                                          "nan",
                                          "999999999999.999999",
                                          "-9223372036854775808"};
static const int64_t odd_integers[] = {-1, 0, INT64_MAX, INT64_MIN, INT64_MAX / 2, 94670000000000};
static const double odd_reals[] = {INFINITY, -INFINITY, NAN, 1e308, 1e-320, 1e14, 9e8};

static void replace_number(char *data, size_t *size, size_t at, uint64_t *seed)
{
    while (at < *size && !isdigit((unsigned char)data[at]))
        at++;
    while (at && isdigit((unsigned char)data[at - 1]))
        at--;
    size_t end = at;
    while (end < *size && (isdigit((unsigned char)data[end]) || data[end] == '.'))
        end++;
    const char *number = PICK(odd_numbers, seed);
    size_t length = strlen(number);
    memmove(data + at + length, data + end, *size - end);
    memcpy(data + at, number, length); /* NOLINT(bugprone-not-null-terminated-result) */
    *size += length - (end - at);
}

static size_t garble(char *data, size_t size, uint64_t *seed)
{
    bool text = !memchr(data, '\0', size);
    for (uint64_t left = 1 + next_random(seed) % 8; left > 0 && size > 8; left--) {
        size_t at = next_random(seed) % (size - 8), word = (size - at) / 8 * 8;
        uint64_t way = next_random(seed) % 5;
        if (way == 0)
            data[at] = (char)next_random(seed);
        else if (text)
            replace_number(data, &size, at, seed);
        else if (way % 2)
            memcpy(data + size - word, &PICK(odd_integers, seed), 8);
        else
            memcpy(data + size - word, &PICK(odd_reals, seed), 8);
    }
    return size;
}

/* Each copy gets a folder, with a copy of `whole_trace` if the sample is one of a trace's files. */
static void write_copies(const char *sample, const char *whole_trace, uint64_t *seed)
{
    static int number;
    size_t size;
    const char *original = read_whole(sample, &size);
    char *data = keep(malloc(size + ROOM));
    int copies = whole_trace ? (CUTS + MUTANTS) / 4 : CUTS + MUTANTS, first = number + 1;
    number += copies;
    if (whole_trace)
        run_ok("for n in $(seq %d %d); do cp -r %s $T/in/$n; done", first, number, whole_trace);
    const char *name = whole_trace ? sample + strlen(whole_trace) : strrchr(sample, '/');
    for (int i = 0; i < copies; i++) {
        memcpy(data, original, size);
        size_t kept = i * (CUTS + MUTANTS) < CUTS * copies
                          ? size * (size_t)(i * (CUTS + MUTANTS) / copies) / CUTS + (size_t)i % 7
                          : garble(data, size, seed);
        mkdir(scratch(text_of("in/%d", first + i)), 0700);
        write_scratch(text_of("in/%d%s", first + i, name), data, kept);
    }
}

static void check(const char *pattern, const char *whole_trace)
{
    const char *chosen = getenv("IOLOG_TEST_SEED");
    uint64_t seed = chosen ? strtoull(chosen, NULL, 10) : 1;
    glob_t samples;
    mkdir(scratch("in"), 0700);
    cr_assert_eq(glob(pattern, GLOB_BRACE, NULL, &samples), 0, "nothing matches %s", pattern);
    for (size_t i = 0; i < samples.gl_pathc; i++)
        write_copies(samples.gl_pathv[i], whole_trace, &seed);
    globfree(&samples);

    /* The summary is printed only if no input made the store fail. */
    struct result import = run("timeout 120 iolog-import $T/in");
    cr_assert_leq(import.status, 1, "%s", import.err);
    assert_holds(import.err, "Stored ");
    assert_query("PRAGMA integrity_check", "ok");
    assert_store_can_be_shown();
    char *jobs = query(text_of("SELECT job FROM jobs ORDER BY (job * %d + 7) %% 101 LIMIT %d",
                               (int)(1 + seed % 100), JOBS_SHOWN));
    cr_assert_str_not_empty(jobs);
    for (char *job; (job = strsep(&jobs, "\n"));)
        assert_job_can_be_shown(job);
}

Test(garbled, darshan)
{
    check("testdata/darshan/{plain-*,version2-*,merged-*}", NULL);
}

Test(garbled, darshan_dumps)
{
    check("testdata/darshan/*.txt", NULL);
}

Test(garbled, slurm_accounting)
{
    check("testdata/slurm/{s*,jobcomp*}", NULL);
}

Test(garbled, slurm_profiles)
{
    check("testdata/slurm/{*.csv,h5dump*,*.lp}", NULL);
}

Test(garbled, strace_and_systemtap)
{
    check("testdata/traces/{*.strace,*.log,tour-ff/tour.14800}", NULL);
}

Test(garbled, otf)
{
    check("testdata/traces/otf-plain/*", "testdata/traces/otf-plain");
}

#ifdef IOLOG_OTF2
Test(garbled, otf2)
{
    check("testdata/traces/otf2-handles/{traces.*,traces/0.*}", "testdata/traces/otf2-handles");
}
#endif

Test(garbled, archives)
{
    run_ok("cd testdata && for z in gzip bzip2 xz zstd cat; do"
           " tar cf - heat3d/sacct.txt traces/otf-plain darshan/merged* | $z >$T/a.$z; done &&"
           " zip -qr $T/a.zip heat3d/sacct.txt traces/otf-plain darshan/merged*");
    check(scratch("a.*"), NULL);
}

/* Each absurd log has a job of its own, and shares its files, user and program with the others. */
Test(garbled, absurd_figures_spoil_no_list)
{
    run_ok(
        "n=0; for value in 4611686018427387000 9223372036854775807 4e18 1e308 inf nan 9e13 "
        "4611686018427386000; do"
        " for column in '_BYTES_|_READS|_WRITES|_OPENS|_SIZE_' '_F_.*TIME$' '_TIMESTAMP'; do"
        "  n=$((n + 1)); awk -v n=$n -v value=$value -v column=\"$column\" 'BEGIN { OFS = \"\\t\" }"
        "   /^# jobid/ { $0 = \"# jobid: \" n } /^POSIX/ && $4 ~ column { $5 = value } { print }'"
        "   testdata/darshan/demo.parser.txt >$T/$n.txt;"
        " done; done; iolog-import $T/*.txt || test $? = 1");
    cr_assert_str_neq(query("SELECT total(written_bytes) > 9.3e18 FROM jobs"), "0");
    for (char **report = all_reports(); *report; report++)
        if (strstr(*report, "--top-"))
            run_ok("%s && %s --all-files --layer posix --format json", *report, *report);
    assert_store_can_be_shown();
    char *jobs = query("SELECT job FROM jobs WHERE job_id IN (1, 4, 11, 14, 20, 21)");
    for (char *job; (job = strsep(&jobs, "\n"));)
        assert_job_can_be_shown(job);
}

Test(garbled, sums_are_exact_until_they_overflow)
{
    run_ok("iolog-import " HEAT3D);
    const char *sum = "iolog-sql --format csv 'SELECT sum(column1) s FROM (VALUES %s)'";
    cr_assert_str_eq(run_ok(sum, "(9223372036854775807), (5), (-6), (NULL)"),
                     "s\n9223372036854775806\n");
    cr_assert_str_eq(run_ok(sum, "(5e18), (5000000000000000000)"), "s\n1e+19\n");
    cr_assert_str_eq(run_ok(sum, "(5000000000000000000), (5000000000000000000)"), "s\n1e+19\n");
    cr_assert_str_eq(run_ok(sum, "(NULL)"), "s\n\n");
    cr_assert_str_eq(run_ok("iolog-sql --format csv 'SELECT sum(column1) OVER (ROWS 1 PRECEDING) s"
                            " FROM (VALUES (1), (2.5), (4), (8))'"),
                     "s\n1\n3.5\n6.5\n12\n");
}
