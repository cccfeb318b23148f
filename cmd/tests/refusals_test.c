/* Files that must be left alone, and results that cannot be written. */
#include "cmd/tests/outputs.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

static void assert_all_refuse(const char *cause)
{
    static const char *const commands[] = {"iolog-import testdata/slurm/seff.txt", "iolog-report",
                                           "iolog-plot -o $T/x.png", "iolog-sql 'SELECT 1'",
                                           "iolog-remove --job 4103"};
    run_ok("cp $IOLOG_DB $T/before");
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        struct result result = run("%s", commands[i]);
        cr_assert_eq(result.status, 1, "%s", commands[i]);
        assert_holds(result.err, cause);
        run_ok("cmp $IOLOG_DB $T/before");
    }
}

Test(refusals, a_newer_store_is_left_alone)
{
    run_ok("iolog-import " HEAT3D);
    query("PRAGMA user_version = 1000");
    assert_all_refuse("newer iolog");
    assert_holds(run("iolog-import --db $T/new.db $IOLOG_DB").err, "newer iolog");
}

Test(refusals, other_files_are_left_alone)
{
    write_text("iolog.db", "");
    query("CREATE TABLE job (id); INSERT INTO job VALUES (4103); PRAGMA user_version = 1");
    assert_all_refuse("not an iolog store");
    run_ok("cp " HEAT3D " $IOLOG_DB");
    assert_all_refuse("not an iolog store");
}

Test(refusals, no_result_replaces_an_input_or_a_store)
{
    run_ok("mkdir $T/in && cp testdata/heat3d/sacct.txt $T/in/a.png && cp " HEAT3D " $T/in/log &&"
           " iolog-import $T/in && ln -s $IOLOG_DB $T/link.png && cp $IOLOG_DB $T/in/other.png &&"
           " tar cf $T/in/tar.png Makefile testdata/heat3d && cksum $T/in/* $IOLOG_DB >$T/sums");
    static const char *const targets[] = {
        "$IOLOG_DB",           "$T/link.png",       "$T/in/other.png", "$T/in/a.png",
        "$T/in/log $T/in/log", "$T/in/a.png $T/in", "$T/in/tar.png"};
    static const char *const writers[] = {"iolog-plot -o", "iolog-report --html", NULL};
    for (const char *const *writer = writers; *writer; writer++) {
        for (size_t i = 0; i < sizeof targets / sizeof targets[0]; i++) {
            cr_assert_neq(run("%s %s", *writer, targets[i]).status, 0, "%s %s", *writer,
                          targets[i]);
            run_ok("cksum $T/in/* $IOLOG_DB | cmp - $T/sums");
        }
    }
}

Test(refusals, a_failed_write_leaves_the_old_file_and_no_other)
{
    static const char *const calls[] = {
        "iolog-plot -o $T/out/a.png", "iolog-plot -o $T/out/a.svg", "iolog-plot -o $T/out/a.pdf",
        "iolog-plot --format csv -o $T/out/a.csv", "iolog-report --html $T/out/a.html"};
    run_ok("iolog-import testdata/heat3d");
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
        const char *name = strrchr(calls[i], ' ');
        struct result result =
            run("rm -rf $T/out; mkdir $T/out; echo old >%s; ulimit -f 2; %s", name, calls[i]);
        cr_assert_eq(result.status, 1, "%s gave %d", calls[i], result.status);
        assert_holds(result.err, "File too large");
        cr_assert_str_eq(run_ok("find $T/out -type f -exec cat {} +"), "old\n");
    }
}

Test(refusals, a_full_standard_output_is_an_error)
{
    run_ok("iolog-import testdata/heat3d testdata/darshan/plain-dxt.darshan");
    choose_job(query("SELECT job FROM jobs WHERE job_id = 4103"));
    for (char **report = all_reports(); *report; report++)
        if (*run("%s %s", *report, job_option(*report)).out)
            cr_assert_eq(run("%s %s >/dev/full", *report, job_option(*report)).status, 1, "%s",
                         *report);
    cr_assert_eq(run("iolog-sql 'SELECT * FROM events' >/dev/full").status, 1);
    cr_assert_eq(run("iolog-plot --format csv >/dev/full").status, 1);
    cr_assert_eq(run("iolog-import --help >/dev/full").status, 1);
}

Test(refusals, a_closed_pipe_is_quiet)
{
    run_ok("iolog-import testdata/heat3d");
    static const char *const starts[] = {"", "trap '' PIPE;"};
    for (size_t i = 0; i < 2; i++) {
        struct result result =
            run("%s timeout 60 iolog-sql --format csv 'SELECT * FROM events a, events b,"
                " events c, events d' | head -n 1; iolog-plot --heatmap --format json | true",
                starts[i]);
        cr_assert_str_empty(result.err);
        assert_holds(result.out, "file_offset");
    }
}

Test(refusals, a_read_only_store_can_be_queried_and_merged)
{
    const char *user =
        getuid()
            ? ""
            : "env LSAN_OPTIONS=detect_leaks=0 setpriv --reuid 65534 --regid 65534 --clear-groups";
    if (run("%s true", user).status)
        cr_skip_test("cannot become another user");
    run_ok("mkdir $T/ro $T/rw $T/bin && cp $IOLOG_BIN/* $T/bin && cp testdata/slurm/seff.txt $T &&"
           " iolog-import --db $T/ro/s.db testdata/heat3d && chmod -R a+rX $T && chmod 777 $T/rw &&"
           " chmod a-w $T/ro $T/ro/s.db && cp $T/ro/s.db $T/before");
    const char *as_user = text_of("IOLOG_DB=$T/ro/s.db %s $T/bin/iolog", user);
    assert_holds(run_ok("%s-sql 'SELECT job_id FROM jobs'", as_user), "4103");
    assert_holds(run_ok("%s-report", as_user), "heat3d");
    run_ok("%s-plot -o $T/rw/a.png", as_user);
    run_ok("%s-import --db $T/rw/new.db $T/ro/s.db", as_user);
    cr_assert_str_eq(all_views("rw/new.db"), all_views("before"));
    assert_holds(run("%s-import $T/seff.txt", as_user).err, "readonly");
    cr_assert_eq(run("%s-remove --job 4103", as_user).status, 1);
    run_ok("cmp $T/ro/s.db $T/before && chmod u+w $T/ro");
}
