/* Input past a limit is refused under a cap on memory and CPU time; honest input that compresses
 * as well as a bomb is not. */
#include "cmd/tests/run.h"

#include <archive.h>
#include <archive_entry.h>
#include <bzlib.h>
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A sanitizer reserves terabytes of addresses, and is several times slower. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAPS "ulimit -t 120;"
#else
#define CAPS "ulimit -t 15; ulimit -v 600000;"
#endif
#define IMPORT CAPS "iolog-import -j 1 "
#define MMAP_LOG "testdata/darshan/user_mpidemo_id4242_mmap-log-16685783457424946269-0.darshan"
/* Compressed streams may be joined, so a bomb takes no time to make. */
#define REPEAT(count, file) "cat $(yes " file " | head -n " #count ")"

static void assert_refused(const char *name, const char *cause)
{
    struct result result = run(IMPORT "$T/%s " HEAT3D, name);
    cr_assert_eq(result.status, 1, "%s gave %d: %s", name, result.status, result.err);
    assert_holds(result.err, cause);
    assert_query("SELECT count(*) FROM jobs WHERE program = 'heat3d'", "1");
}

Test(limits, a_bomb_is_refused)
{
    static const char *const packers[] = {"gzip", "bzip2", "xz -1", "zstd"};
    for (size_t i = 0; i < sizeof packers / sizeof packers[0]; i++) {
        run_ok("head -c 32M /dev/zero | %s >$T/z; head -c 9000 " MMAP_LOG " | %s >$T/log;"
               " echo x | %s >$T/other; " REPEAT(600, "$T/z") " | tee -a $T/log >>$T/other",
               packers[i], packers[i], packers[i]);
        assert_refused("log", "expands to more than");
        assert_refused("other", "not a format");
    }
    run_ok(
        "yes 'read(3, \"\", 1) = 1' | head -c 32M | zstd >$T/z; " REPEAT(600, "$T/z") " >$T/text");
    assert_refused("text", "expands to more than");
}

Test(limits, a_bomb_in_an_archive_costs_only_itself)
{
    run_ok("head -c 32M /dev/zero | zstd >$T/z; head -c 9000 " MMAP_LOG " | zstd >$T/bomb;" REPEAT(
        600,
        "$T/z") " >>$T/bomb; cp testdata/slurm/seff.txt $T; tar czf $T/a.tgz -C $T bomb seff.txt");
    assert_refused("a.tgz", "a.tgz/bomb: it expands");
    assert_query("SELECT count(*) FROM inputs", "2");
}

Test(limits, a_bomb_of_many_members_is_refused)
{
    static const char *const names[] = {"empty", "part.1234"};
    for (size_t i = 0; i < 2; i++) {
        run_ok("cd $T; touch %s; tar cf - %s | head -c 512 >h; " REPEAT(200, "h") " >hh;" REPEAT(
                   200, "hh") " | zstd >z; " REPEAT(2000, "z") " >many",
               names[i], names[i]);
        assert_refused("many", "expands to more than");
    }
}

Test(limits, a_sparse_member_is_passed_over_or_refused)
{
    run_ok("cd $T; head -c 9000 $OLDPWD/" MMAP_LOG " >log; echo x >other; truncate -s 1T log other;"
           " tar cSf log.tar log; tar cSf other.tar other -C $OLDPWD testdata/slurm/seff.txt");
    run_ok(IMPORT "$T/other.tar");
    assert_query("SELECT format FROM inputs", "seff");
    assert_refused("log.tar", "expands to more than");
}

Test(limits, archives_nest_four_deep)
{
    run_ok("cp testdata/slurm/seff.txt $T/0; cd $T; for n in 1 2 3 4 5; do tar czf $n $((n - 1)); "
           "done");
    run_ok(IMPORT "$T/4");
    assert_query("SELECT format FROM inputs", "seff");
    assert_refused("5", "nested more than 4 deep");
}

Test(limits, long_lines_and_names_are_refused)
{
    run_ok("{ cat testdata/heat3d/sacct.txt; head -c 40M /dev/zero | tr '\\0' x; } >$T/line;"
           "printf 'openat(AT_FDCWD, \"/%%0*d\", O_RDONLY) = 9\\nread(9, \"a\", 1) = 1\\n' 1 0 2 0 "
           "70000 0 >$T/name");
    assert_refused("line", "is longer than 16 MiB");
    assert_refused("name", "is longer than 64 KiB");
}

/* Each fork copies every descriptor, and each name repeats the working directory. */
Test(limits, a_small_trace_cannot_fill_the_memory)
{
    run_ok("seq 3 20000 | sed 's|.*|1 openat(AT_FDCWD, \"/f\", O_RDONLY) = &|' >$T/forks;"
           "seq 3 20000 | sed 's|.*|1 clone(child_stack=NULL, flags=SIGCHLD) = &|' >>$T/forks;"
           "yes 'chdir(\"a\") = 0|open(\"f\", O_RDONLY) = 3|read(3, \"a\", 1) = 1' | head -n 30000 "
           "| tr '|' '\\n' >$T/deep");
    run_ok(IMPORT "$T/deep");
    assert_query("SELECT sum(read_bytes) FROM files", "30000");
    assert_refused("forks", "descriptors");
}

Test(limits, deep_json_is_refused)
{
    run_ok("for n in 100000 5000000; do { sed '/\"jobs\"/q' testdata/slurm/sacct.json;"
           " printf '{\"job_id\": 1, \"steps\": '; for c in '[' ']'; do head -c $n /dev/zero | tr "
           "'\\0' \"$c\"; done;"
           " echo '}]}'; } >$T/$n.json; done");
    assert_refused("100000.json", "depth");
    assert_refused("5000000.json", "5000000.json");
}

Test(limits, too_many_ranks_or_bins_are_refused)
{
    run_ok("sed 's/^# nprocs: .*/# nprocs: 16777217/' testdata/darshan/demo.parser.txt >$T/ranks;"
           "sed 's/^# nprocs: .*/# nprocs: 16777216/' testdata/darshan/lustre-heatmap.parser.txt "
           ">$T/most;"
           "awk -F '\\t' -v OFS='\\t' '{ print } $4 == \"HEATMAP_READ_BIN_0\" { for (i = 1; i < "
           "70000; i++)"
           " { $4 = \"HEATMAP_READ_BIN_\" i; print } exit }' "
           "testdata/darshan/lustre-heatmap.parser.txt >$T/bins");
    run_ok(IMPORT "$T/most");
    assert_refused("ranks", "16777217");
    assert_refused("bins", "HEATMAP");
}

static uint64_t word_at(const char *log, size_t at)
{
    uint64_t word;
    memcpy(&word, log + at, sizeof word);
    return word;
}

/* A log whose POSIX region is its first record, `copies` times 1000 times. */
static void write_repeated_record(const char *name, int copies)
{
    enum {
        HEADER = 1328,
        NAMES_AT = 32,
        POSIX_AT = 64,
        VERSIONS_AT = 1072,
        RECORD = 704
    };
    const char *log = read_whole("testdata/darshan/plain-dxt.darshan", NULL);
    char header[HEADER], *records = keep(malloc(1000 * (size_t)RECORD));
    for (size_t i = 0; i < 1000; i++)
        memcpy(records + i * RECORD, log + word_at(log, POSIX_AT), RECORD);
    const char *regions[] = {log + HEADER, log + word_at(log, NAMES_AT), records};
    uint64_t sizes[] = {word_at(log, NAMES_AT) - HEADER, word_at(log, NAMES_AT + 8),
                        1000 * (size_t)RECORD};
    memcpy(header, log, HEADER);
    memset(header + NAMES_AT, 0, VERSIONS_AT - NAMES_AT);
    header[16] = 1; /* bzip2 */
    FILE *file = fopen(scratch(name), "wb");
    fseek(file, HEADER, SEEK_SET);
    for (size_t i = 0; i < 3; i++) {
        char packed[8192];
        unsigned size = sizeof packed;
        cr_assert_eq(BZ2_bzBuffToBuffCompress(packed, &size, (char *)regions[i], (unsigned)sizes[i],
                                              9, 0, 0),
                     BZ_OK);
        uint64_t place[] = {(uint64_t)ftell(file), 0};
        for (int copy = 0; copy < (i == 2 ? copies : 1); copy++)
            place[1] += fwrite(packed, 1, size, file);
        if (i)
            memcpy(header + (i == 1 ? NAMES_AT : POSIX_AT), place, sizeof place);
    }
    rewind(file);
    fwrite(header, 1, HEADER, file);
    fclose(file);
}

Test(limits, a_darshan_region_is_bounded_too)
{
    write_repeated_record("one", 1);
    write_repeated_record("large", 370);
    write_repeated_record("bomb", 20000);
    run_ok(IMPORT "--db $T/one.db $T/one && " IMPORT "--totals-only $T/large");
    cr_assert_str_eq(query("SELECT opens FROM files"),
                     query_in("one.db", "SELECT opens * 370 FROM files"));
    assert_refused("bomb", "expands to more than");
}

/* 300 killed ranks, each with a 2 MiB log that is nearly all zeros. */
Test(limits, padded_logs_are_no_bomb)
{
    size_t size;
    char *log = read_whole(MMAP_LOG, &size);
    struct archive *tar = archive_write_new();
    archive_write_add_filter_xz(tar);
    archive_write_set_options(tar, "compression-level=0");
    archive_write_set_format_ustar(tar);
    archive_write_open_filename(tar, scratch("logs.tar.xz"));
    for (int64_t job = 1; job <= 300; job++) {
        enum {
            JOB_ID_AT = 1328 + 6 * 8
        }; /* after the header and six other numbers */
        memcpy(log + JOB_ID_AT, &job, sizeof job);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, text_of("%d.darshan", (int)job));
        archive_entry_set_mode(entry, AE_IFREG | 0600);
        archive_entry_set_size(entry, (int64_t)size);
        archive_write_header(tar, entry);
        archive_write_data(tar, log, size);
        archive_entry_free(entry);
    }
    cr_assert_eq(archive_write_free(tar), ARCHIVE_OK);
    run_ok("test $(wc -c <$T/logs.tar.xz) -lt $((300 * 2105344 / 1000)) && " IMPORT
           "--shard 0/2 $T/logs.tar.xz && " IMPORT "--shard 1/2 $T/logs.tar.xz &&" IMPORT
           "--db $T/whole.db $T/logs.tar.xz");
    assert_query("SELECT count(*) FROM inputs", "300");
    cr_assert_str_eq(query_in("whole.db", "SELECT count(*) FROM inputs"), "300");
}

/* As scrontab makes them. The second dump repeats the first, and the third the oldest run in local
 * time. */
Test(limits, many_runs_with_one_id_stay_apart)
{
    run_ok("awk 'BEGIN { print \"JobID|State|Start|End\"; for (i = 0; i < 5000; i++)"
           " print \"7|COMPLETED|\" 1700000000 + 60 * i \"|\" 1700000030 + 60 * i }' >$T/a;"
           " head -n 4000 $T/a >$T/b; printf "
           "'JobID|State|Start\\n7|COMPLETED|2023-11-14T22:13:20\\n' >$T/c;" IMPORT
           "$T/a $T/b $T/c");
    assert_query("SELECT count(*), sum(elapsed_s) FROM jobs", "5000|150000.0");
}

/* 100,000 jobs with a long comment each make 300 MB, which shrinks some hundreds of times. */
Test(limits, a_large_repetitive_dump_is_no_bomb)
{
    run_ok(
        "awk 'BEGIN { print \"JobID|User|State|Elapsed|Comment\"; c = sprintf(\"%%3000s\", \"x\");"
        " for (i = 1; i <= 100000; i++) print i \"|alice|COMPLETED|00:00:\" 10 + i * i %% 47 \"|\" "
        "c }' |"
        " zstd -q >$T/sacct.zst && " IMPORT "$T/sacct.zst");
    assert_query("SELECT count(*) FROM jobs", "100000");
}
