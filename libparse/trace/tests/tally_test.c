#include "libparse/trace/names.h"
#include "libparse/trace/tests/sums.h"

#include <stdio.h>

Test(tally, totals_follow_darshan)
{
    const struct parsed *p = parse_one(
        write_text("t",
                   "1798874000.000000 open(\"/f\", O_RDWR) = 3 <0.5>\n"
                   "1798874001.000000 pwrite64(3, \"\"..., 100, 0) = 100 <0.25>\n"
                   "1798874002.000000 pwrite64(3, \"\"..., 101, 100) = 101 <0.25>\n"
                   "1798874003.000000 pwrite64(3, \"\"..., 2000, 5000) = 2000 <0.25>\n"
                   "1798874004.000000 pwrite64(3, \"\"..., 10, 50) = 10 <0.25>\n"
                   "1798874005.000000 pwrite64(3, \"\"..., 9, 9) = -1 ENOSPC (No space) <1.0>\n"
                   "1798874007.000000 fsync(3) = 0 <2.0>\n"
                   "1798874009.000000 close(3) = 0 <0.125>\n"),
        NULL);
    cr_assert_eq(p->totals_count, 1);
    const struct parse_transfer_totals *writes = &p->totals->transfer[PARSE_WRITE];
    cr_expect(writes->calls == 4 && writes->bytes == 2211 && writes->extent == 7000);
    cr_expect(writes->sequential == 2 && writes->consecutive == 1);
    cr_expect(writes->size_calls[0] == 2 && writes->size_calls[1] == 1 &&
              writes->size_calls[2] == 1);
    cr_expect(writes->size_bytes[0] == 110 && writes->size_bytes[1] == 101);
    cr_expect(writes->busy_s == 4 && p->totals->sync_s == 2 && p->totals->meta_s == 0.625);
    cr_expect(writes->first_s == 1 && writes->last_s == 4.25 && writes->collective == PARSE_NONE);
    cr_expect(p->run.origin_time == 1798874000 && p->run.elapsed_s == 9.125);
    /* Nothing shows that this trace would have had reads. */
    cr_expect_eq(p->totals->transfer[PARSE_READ].bytes, PARSE_NONE);
}

Test(tally, files_met_again_after_many_others_add_up)
{
    enum {
        FILES = 17000
    };
    FILE *out = fopen(scratch("many.log"), "w");
    for (int i = 0; i < 2 * FILES; i++)
        fprintf(out, "f%d;vfs.read;%d;1;%d;7;7;7;1\n", i % FILES, i + 1, i / FILES * 7);
    fclose(out);
    const struct parsed *p = parse_one(scratch("many.log"), NULL);
    int64_t consecutive = 0;
    for (size_t i = 0; i < p->totals_count; i++)
        consecutive += p->totals[i].transfer[PARSE_READ].consecutive;
    cr_expect_eq(consecutive, FILES);
    expect_moved(p, PARSE_POSIX, "f0", 2, 14, 0, 0);
    check_consistent(p);
}

Test(trace_names, paths_are_tidied)
{
    const char *const cases[][2] = {{"/a//b/./c/../d/", "/a/b/d"}, {"./x", "x"},    {"a/..", "."},
                                    {"../../a/../b", "../../b"},   {"/../a", "/a"}, {"/", "/"},
                                    {"a/../../b", "../b"},         {"/a/..", "/"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text path = {text_of("%s", cases[i][0]), strlen(cases[i][0]), 0};
        text_tidy_path(&path);
        cr_expect_str_eq(path.at, cases[i][1]);
    }
}

Test(trace_names, only_clear_names_give_a_host_or_rank)
{
    static const struct {
        const char *path, *host;
        int64_t rank;
        bool per_node;
    } cases[] = {
        {"a/node01.rank0.strace", "node01", 0, false},
        {"tux7-rank_12.txt", "tux7", 12, false},
        {"trace-nid00042.out.gz", "nid00042", PARSE_NONE, false},
        {"c3-n12.log", "c3-n12", PARSE_NONE, true},
        {"tux7.strace", "", PARSE_NONE, false},
        {"run1.rank3.strace", "", 3, false},
        {"stap2.log.bz2", "", PARSE_NONE, true},
        {"node01/frank7.strace", "", PARSE_NONE, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace_place place = place_in_name(cases[i].path, cases[i].per_node);
        cr_expect_str_eq(place.host, cases[i].host, "%s", cases[i].path);
        cr_expect_eq(place.rank, cases[i].rank, "%s", cases[i].path);
    }
}
