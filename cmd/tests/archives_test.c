/* Archives and folders that hold more, or less, than they should. */
#include "cmd/tests/run.h"

#include <archive.h>
#include <archive_entry.h>
#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#define IMPORT "timeout 60 iolog-import "

Test(archives, foreign_members_never_reach_the_disk)
{
    run_ok("cp testdata/slurm/seff.txt $T; cd $T; { echo x; head -c 400M /dev/zero; } >data.h5;"
           " head -c 9M /dev/urandom >ckpt.0001; seq 2000000 >table.csv; cp table.csv out.17;"
           " tar cf - data.h5 ckpt.0001 table.csv out.17 seff.txt | zstd -q -1 >a.tar.zst");
    assert_holds(run("TMPDIR=/nonexistent " IMPORT "$T/a.tar.zst").err, "4 of no known format.");
    assert_query("SELECT format FROM inputs", "seff");
}

Test(archives, a_report_deep_in_a_long_member_is_found)
{
    run_ok("mkdir $T/in; { seq 1000000; cat testdata/slurm/seff.txt; } >$T/in/a.out; seq 1000000 "
           ">$T/in/b.out;"
           " { seq 1000000; cat testdata/slurm/scontrol.txt; } >$T/in/c.out; cd $T;"
           " tar czf a.tgz in/*; gzip <in/a.out >a.gz; iolog-import --db plain.db in &&"
           " iolog-import a.tgz && iolog-import --db bare.db a.gz");
    assert_query("SELECT count(*) FROM inputs", "2");
    cr_assert_str_eq(all_views("iolog.db"), all_views("plain.db"));
    cr_assert_str_eq(query_in("bare.db", "SELECT format FROM inputs"), "seff");
}

Test(archives, a_cut_keeps_the_members_before_it)
{
    static const char *const packers[] = {"cat", "gzip"};
    for (size_t i = 0; i < 2; i++) {
        struct result result =
            run("rm -f $IOLOG_DB; head -c 200000 /dev/urandom >$T/last; tar cf - " HEAT3D
                " testdata/traces/otf-plain testdata/slurm/seff.txt -C $T last | %s | head -c "
                "40000 >$T/cut;" IMPORT "$T/cut",
                packers[i]);
        cr_assert_eq(result.status, 1);
        assert_holds(result.err, "cut or damaged");
        assert_query("SELECT format FROM inputs ORDER BY 1", "darshan\notf\nseff");
    }
    struct result result = run("tar cf - -C $T last | head -c 150000 >$T/cut;" IMPORT "$T/cut");
    assert_holds(result.err, "cut or damaged");
}

Test(archives, a_wrong_checksum_is_noticed)
{
    size_t size;
    run_ok("gzip <testdata/heat3d/sacct.txt >$T/a.gz; cd testdata/slurm; zip -q0 $T/a.zip seff.txt "
           "scontrol.txt");
    char *data = read_whole(scratch("a.gz"), &size);
    data[size - 8] ^= 1;
    write_scratch("a.gz", data, size);
    data = read_whole(scratch("a.zip"), &size);
    data[200] ^= 1;
    write_scratch("a.zip", data, size);
    struct result result = run(IMPORT "$T/a.gz $T/a.zip");
    assert_holds(result.err, "a.gz: cut or damaged");
    assert_holds(result.err, "a.zip/seff.txt: cut or damaged");
    assert_query("SELECT format FROM inputs", "scontrol");
}

static void add_member(struct archive *tar, const char *name, const char *link)
{
    static int number;
    const char *trace = text_of("openat(AT_FDCWD, \"/f%d\", O_RDONLY) = 3\nread(3, \"a\", 1) = 1\n"
                                "close(3) = 0\n+++ exited with 0 +++\n",
                                ++number);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, (link ? AE_IFLNK : AE_IFREG) | 0600);
    archive_entry_set_symlink(entry, link);
    archive_entry_set_size(entry, link ? 0 : (int64_t)strlen(trace));
    archive_write_header(tar, entry);
    archive_write_data(tar, trace, strlen(trace));
    archive_entry_free(entry);
}

/* Names that end in a number are those of strace -ff, which are unpacked to disk. */
Test(archives, hostile_names_stay_inside)
{
    const char *names[] = {
        "../a.101",     "x/../../../b.102",       scratch("c.103"),           "link/d.104", "e.105",
        "e.105/f.106",  text_of("%0300d.107", 0), text_of("%070000d.108", 0), "..",         "-",
        "\033[2J\n.109"};
    struct archive *tar = archive_write_new();
    archive_write_set_format_gnutar(tar);
    archive_write_open_filename(tar, scratch("a.tar"));
    add_member(tar, "link", scratch("."));
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        add_member(tar, names[i], NULL);
    cr_assert_eq(archive_write_free(tar), ARCHIVE_OK);
    run_ok("mkdir -p $T/tmp/tmp; TMPDIR=$T/tmp/tmp " IMPORT "$T/a.tar");
    cr_assert_str_eq(run_ok("cd $T; find * | sort"), "a.tar\niolog.db\ntmp\ntmp/tmp\n");
    assert_query("SELECT count(*) FROM files", "11");
    run_ok("iolog-remove --input $T/a.tar");
    assert_query("SELECT count(*) FROM inputs", "0");
}

Test(archives, names_survive_any_locale)
{
    static const char *const packers[] = {"tar cf a --format=pax", "tar cf a --format=gnu",
                                          "zip -qr a.zip"};
    run_ok("mkdir $T/données; cp testdata/slurm/seff.txt $T/données/作业.txt; cp -r "
           "testdata/traces/otf-plain $T/données");
    for (size_t i = 0; i < sizeof packers / sizeof packers[0]; i++) {
        run_ok("cd $T; rm -f a iolog.db; LC_ALL=C.UTF-8 %s données; mv a.zip a; LC_ALL=C "
               "iolog-import a",
               packers[i]);
        assert_query("SELECT substr(path, instr(path, '/a/')) FROM inputs ORDER BY 1",
                     "/a/données/otf-plain/plain.otf\n/a/données/作业.txt");
    }
}

Test(archives, an_endless_foreign_stream_is_refused)
{
    assert_holds(run(IMPORT "/dev/zero").err, "not a format");
    assert_holds(run("cat /dev/zero | " IMPORT "-").err, "not a format");
}

Test(folders, links_and_pipes_neither_stop_nor_hang_an_import)
{
    run_ok(
        "mkdir $T/in; cp testdata/slurm/scontrol.txt $T; cp -r testdata/slurm/seff.txt "
        "testdata/traces/otf-plain $T/in;"
        " cd $T/in; ln -s . self; ln -s .. up; ln -s / root; ln -s loop loop; ln -s gone dangling;"
        " ln -s /dev/zero device; mkfifo pipe trace.123 otf-plain/plain.1.def; mkdir 40; ln -s "
        "../seff.txt 40/log;"
        " for n in $(seq 0 39); do mkdir $n; ln -s ../$((n + 1)) $n/a; ln -s ../$((n + 1)) $n/b; "
        "done");
    cr_assert_leq(run(IMPORT "$T/in").status, 1);
    assert_query("SELECT format FROM inputs WHERE format != 'otf'", "seff");
}

Test(folders, an_unreadable_file_is_reported_once_and_tried_again)
{
    const char *user =
        getuid() ? "" : "env -u LSAN_OPTIONS setpriv --reuid 65534 --regid 65534 --clear-groups";
    if (run("%s true", user).status)
        cr_skip_test("cannot become another user");
    run_ok("mkdir -p $T/in/closed; cp testdata/slurm/seff.txt testdata/slurm/scontrol.txt $T/in;"
           " cp $IOLOG_BIN/iolog-import $T; chmod -R a+rwX $T; chmod 0 $T/in/scontrol.txt "
           "$T/in/closed");
    struct result first = run("%s $T/iolog-import $T/in", user);
    cr_assert_eq(first.status, 1);
    assert_holds(first.err, "scontrol.txt: Permission denied");
    assert_holds(first.err, "closed: Permission denied");
    assert_query("SELECT format FROM inputs", "seff");
    struct result second = run("%s $T/iolog-import -q $T/in", user);
    cr_assert(!second.status && !*second.err, "%s", second.err);
    run_ok("chmod -R a+rwX $T/in; %s $T/iolog-import $T/in", user);
    assert_query("SELECT count(*) FROM inputs", "2");
}
