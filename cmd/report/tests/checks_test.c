/* Each check where it must fire, and on near misses where it must not. Runs last 100 s. */
#include "cmd/report/tests/made_job.h"

#include <criterion/criterion.h>
#include <string.h>

#define DATA "/scratch/run/data"

static char *expect(const char *findings)
{
    char *csv = made_diagnosis("--format csv");
    assert_findings_in(csv, findings);
    return csv;
}

/* A job of one record. */
#define JOB(ranks, findings, ...) (made_log(ranks, 0, 100), RECORD(__VA_ARGS__), expect(findings))

Test(checks, small_writes)
{
    char *csv = JOB(1, "small-writes", .writes = 1000000, .size = 80, .io_s = 40);
    cr_assert_float_eq(cost_in(csv, "small-writes"), 40, 0.1);
    assert_holds(csv, "1,000,000 writes of 80 B on average moved 76.3 MiB of this file, at 40 us");
    JOB(1, "small-writes", .writes = 600, .size = 4 * KIB, .io_s = 6);
    JOB(1, "", .writes = 1000000, .size = 80, .io_s = 4);
    JOB(1, "", .writes = 10, .size = 80, .io_s = 40);
    JOB(1, "", .writes = 5000, .size = MIB, .io_s = 90);
    /* A header before each large block. */
    JOB(1, "", .writes = 1000, .size = 8 * MIB, .io_s = 90,
        .counters = "WRITES=3000 SEQ_WRITES=2999 SIZE_WRITE_0_100=2000");
}

Test(checks, small_reads)
{
    JOB(8, "small-reads", .rank = ALL_RANKS, .reads = 800000, .size = 512, .io_s = 30);
    JOB(1, "small-reads", .reads = 50000, .size = 64 * KIB, .io_s = 50);
    JOB(1, "", .reads = 2000000, .size = 64 * KIB, .io_s = 50); /* 2.6 GB/s */
    JOB(8, "", .rank = ALL_RANKS, .reads = 524288, .size = MIB, .io_s = 90);
}

Test(checks, random_reads)
{
    char *csv = JOB(1, "random-reads", .reads = 100000, .size = 4 * KIB, .io_s = 60, .meta_s = 10,
                    .counters = "SEQ_READS=50000 CONSEC_READS=0 SEEKS=100000");
    cr_assert_float_eq(cost_in(csv, "random-reads"), 70, 1, "the seeks are part of it");
    JOB(1, "small-reads", .reads = 100000, .size = 4 * KIB, .io_s = 60,
        .counters = "CONSEC_READS=0");
    JOB(1, "random-reads", .reads = 50000, .size = 512 * KIB, .io_s = 60,
        .counters = "SEQ_READS=25000");
    JOB(1, "", .reads = 1000, .size = 16 * MIB, .io_s = 60, .counters = "SEQ_READS=500");
    /* Every read is the first after an open, which Darshan never calls sequential. */
    JOB(1000, "", .rank = ALL_RANKS, .reads = 1000, .size = 512 * KIB, .io_s = 60,
        .counters = "SEQ_READS=0");
}

Test(checks, random_writes)
{
    JOB(1, "random-writes", .writes = 20000, .size = 16 * KIB, .io_s = 60,
        .counters = "SEQ_WRITES=10000 CONSEC_WRITES=0");
    JOB(1, "small-writes", .writes = 20000, .size = 16 * KIB, .io_s = 60,
        .counters = "SEQ_WRITES=19000 CONSEC_WRITES=0");
    JOB(1, "random-writes", .writes = 2000, .size = 128 * KIB, .io_s = 60,
        .counters = "SEQ_WRITES=1000");
    JOB(1, "", .writes = 2000, .size = 8 * MIB, .io_s = 60, .counters = "SEQ_WRITES=1000");
}

Test(checks, rereads)
{
    const char *one_gib = "MAX_BYTE_READ=1073741823";
    char *csv = JOB(1, "rereads", .reads = 1024, .size = 4 * MIB, .io_s = 80, .counters = one_gib);
    cr_assert_float_eq(cost_in(csv, "rereads"), 60, 0.01);
    assert_holds(csv, "4.0 passes over 1.0 GiB");
    csv = JOB(16, "rereads", .rank = ALL_RANKS, .reads = 4096, .size = 4 * MIB, .io_s = 80,
              .counters = one_gib);
    assert_holds(csv, "MPI_Bcast");
    JOB(1, "", .reads = 300, .size = 4 * MIB, .io_s = 80, .counters = one_gib);
    /* A scratch file, written anew before each pass. */
    JOB(1, "", .reads = 1024, .writes = 1024, .size = 4 * MIB, .io_s = 80, .counters = one_gib);
}

Test(checks, rereads_across_processes)
{
    for (int shared = 0; shared < 2; shared++) {
        for (int epoch = 0; epoch < 5; epoch++) {
            made_log(1, 20 * epoch, 20);
            for (int i = 0; i < 200; i++)
                RECORD(.path = text_of("/scratch/set/%d.npz", shared ? i : 200 * epoch + i),
                       .reads = 4, .size = 4 * MIB, .io_s = 0.05);
        }
        char *csv = expect(shared ? "rereads" : "");
        if (shared) {
            assert_holds(csv, "200 files, which is 5.0 passes");
            cr_assert_float_eq(cost_in(csv, "rereads"), 40, 0.1);
        }
    }
}

Test(checks, metadata)
{
    JOB(1, "metadata", .meta_s = 30, .counters = "STATS=50000");
    JOB(4096, "metadata", .rank = ALL_RANKS, .meta_s = 30);
    JOB(4096, "", .rank = ALL_RANKS, .meta_s = 0.1); /* 410 s, summed over the ranks */
    JOB(1, "", .meta_s = 90, .counters = "OPENS=3");
    JOB(1, "", .writes = 200, .size = GIB, .io_s = 20, .meta_s = 60, .counters = "OPENS=200");
}

static char *files_job(const char *findings, int files, bool numbered, long long calls,
                       long long size)
{
    uint64_t seed = 1;
    made_log(1, 0, 100);
    for (int i = 0; i < files; i++)
        RECORD(.path = numbered
                           ? text_of("/scratch/out/part%d", i)
                           : text_of("/scratch/out/%llx", (unsigned long long)next_random(&seed)),
               .writes = calls, .size = size, .io_s = 30.0 / files, .meta_s = 4.0 / files);
    return expect(findings);
}

Test(checks, many_small_files)
{
    char *csv = files_job("many-small-files", 500, true, 2, 4 * KIB);
    assert_holds(csv, "500 files, of 8.0 KiB");
    csv = files_job("many-small-files", 500, false, 2, 4 * KIB);
    cr_assert_float_eq(cost_in(csv, "many-small-files"), 34, 0.1);
    files_job("", 20, true, 2, 4 * KIB);
    files_job("", 500, true, 2, 4 * MIB);
    files_job("small-writes", 500, true, 5000, 64);

    made_log(1, 0, 100);
    for (int i = 0; i < 500; i++)
        RECORD(.path = text_of("/scratch/lock%d", i), .writes = 1, .size = 8, .meta_s = 0.1,
               .counters = "OPENS=15");
    expect("metadata");
}

Test(checks, frequent_sync)
{
    JOB(1, "frequent-sync", .writes = 3000, .size = 100, .io_s = 60, .counters = "FDSYNCS=3000");
    JOB(1, "frequent-sync", .writes = 3000, .size = MIB, .io_s = 60, .counters = "FSYNCS=1000");
    JOB(1, "", .writes = 3000, .size = MIB, .io_s = 60, .counters = "FSYNCS=20");
    JOB(512, "", .rank = ALL_RANKS, .writes = 512, .size = 8 * MIB, .io_s = 60,
        .counters = "FSYNCS=512");
}

/* 200 writes of 1 MiB, each synced, with 10 ms for the two calls. */
static char *traced_syncs(double sync_s)
{
    char *trace = "1800000000.000000 openat(AT_FDCWD, \"/s/j\", O_WRONLY) = 3</s/j> <0.000010>\n";
    for (int i = 1; i <= 200; i++)
        trace = text_of("%s%.6f write(3</s/j>, \"\"..., 1048576) = 1048576 <%.6f>\n"
                        "%.6f fsync(3</s/j>) = 0 <%.6f>\n",
                        trace, 1800000000 + i * 0.01, 0.01 - sync_s,
                        1800000000.01 + i * 0.01 - sync_s, sync_s);
    return run_ok("iolog-report --diagnose --format csv %s", write_text("trace", trace));
}

Test(checks, frequent_sync_beneath_a_stream)
{
    made_log(1, 0, 100);
    RECORD(.counters = "FSYNCS=3000 F_WRITE_TIME=50");
    RECORD(.module = "stdio", .writes = 3000, .size = 100, .io_s = 1);
    char *csv = expect("frequent-sync");
    assert_holds(csv, "3,000 syncs of this file, one for every 100 B");
}

Test(checks, files_that_an_earlier_check_explains_are_not_likewise)
{
    made_log(1, 0, 100);
    RECORD(.path = "/scratch/log", .writes = 100000, .size = 64, .io_s = 50);
    RECORD(.path = "/scratch/journal", .writes = 200, .size = 4 * KIB, .io_s = 30,
           .counters = "FSYNCS=200");
    char *csv = expect("small-writes frequent-sync");
    cr_assert_null(strstr(csv, "Likewise"));
}

Test(checks, time_that_is_not_counted_is_named)
{
    made_log(1, 0, 100);
    RECORD(.module = "stdio", .path = "<STDOUT>", .writes = 200000, .size = 20, .io_s = 89);
    char *text = made_diagnosis("");
    assert_holds(text, "Writing to standard output took 89 s, 89.0% of the run");
    for (int nonblocking = 0; nonblocking < 2; nonblocking++) {
        made_log(2, 0, 100);
        RECORD(.rank = ALL_RANKS, .writes = 40, .size = 8 * MIB, .io_s = 98);
        RECORD(.module = "mpiio", .rank = ALL_RANKS, .writes = 40, .size = 8 * MIB, .io_s = 2,
               .counters = nonblocking ? "INDEP_WRITES=0 NB_WRITES=40" : NULL);
        const char *line = strstr(made_diagnosis(""), "busy for 98 s");
        cr_assert_eq(line != NULL, nonblocking);
    }
}

Test(checks, frequent_sync_in_a_trace)
{
    cr_assert_float_eq(cost_in(traced_syncs(0.007), "frequent-sync"), 1.4, 0.001);
    assert_findings_in(traced_syncs(0.0001), "");
}

/* Rank 5 of 16 writes 800 blocks in 80 s. */
static char *ranks_job(const char *findings, long long others_writes, double others_s)
{
    made_log(16, 0, 100);
    for (int rank = 0; rank < 16; rank++)
        RECORD(.path = text_of("/scratch/out.%d", rank), .rank = rank, .size = 4 * MIB,
               .writes = rank == 5 ? 800 : others_writes, .io_s = rank == 5 ? 80 : others_s);
    return expect(findings);
}

Test(checks, imbalance)
{
    char *csv = ranks_job("imbalance", 8, 0.8);
    assert_holds(csv, "rank 5, took 80 s for 3.1 GiB; the other 15 took 800 ms for 32.0 MiB");
    cr_assert_float_eq(cost_in(csv, "imbalance"), 80 - (80 + 15 * 0.8) / 16, 0.01);
    assert_holds(ranks_job("imbalance", 800, 8), "its node");
    ranks_job("", 800, 40);
    ranks_job("", 600, 60);

    made_log(2, 0, 100);
    RECORD(.path = "/scratch/one", .writes = 50, .size = 4 * MIB, .io_s = 30);
    for (int rank = 0; rank < 2; rank++)
        RECORD(.path = text_of("/scratch/log.%d", rank), .rank = rank, .writes = 100000, .size = 64,
               .io_s = 50);
    csv = expect("small-writes imbalance");
    cr_assert_float_eq(cost_in(csv, "imbalance"), 15, 0.01);

    /* One straggler among hundreds, in a shared record. */
    csv = JOB(512, "imbalance", .rank = ALL_RANKS, .writes = 5120, .size = 4 * MIB, .io_s = 2,
              .counters = "SLOWEST_RANK=77 SLOWEST_RANK_BYTES=41943040 F_SLOWEST_RANK_TIME=60");
    assert_holds(csv, "rank 77");
}

Test(checks, imbalance_without_mpi)
{
    for (int at_once = 0; at_once < 2; at_once++) {
        for (int worker = 0; worker < 4; worker++) {
            made_log(1, at_once ? 0 : 100 * worker, 100);
            RECORD(.path = text_of("/scratch/out.%d", worker), .size = 4 * MIB,
                   .writes = worker == 3 ? 800 : 8, .io_s = worker == 3 ? 80 : 0.8);
        }
        expect(at_once ? "imbalance" : "");
    }
}

/* 64 ranks write through MPI-IO for 80 s. */
static char *mpi_job(const char *findings, struct made_record upper, struct made_record lower)
{
    upper.module = "mpiio";
    upper.rank = lower.rank = ALL_RANKS;
    upper.io_s = 80;
    made_log(64, 0, 100);
    made_record(&lower);
    made_record(&upper);
    return expect(findings);
}
#define LAYER(...) ((struct made_record){__VA_ARGS__})

Test(checks, no_collective)
{
    struct made_record small = {.writes = 640000, .size = KIB, .io_s = 75};
    struct made_record large = {.writes = 640, .size = 16 * MIB, .io_s = 75};
    mpi_job("no-collective", small, small);
    mpi_job("no-collective", LAYER(.writes = 640000, .size = KIB, .counters = "COLL_WRITES=64"),
            small);
    mpi_job("no-collective", LAYER(.writes = 64, .size = 10000 * KIB), small);
    mpi_job("", large, large);
    mpi_job("", LAYER(.writes = 640000, .size = KIB, .collective = true),
            LAYER(.writes = 625, .size = MIB, .io_s = 75));
}

Test(checks, collective_wait)
{
    struct made_record upper = {.writes = 640, .size = 4 * MIB, .collective = true};
    char *csv = mpi_job("collective-wait", upper, LAYER(.writes = 640, .size = 4 * MIB, .io_s = 5));
    cr_assert_float_eq(cost_in(csv, "collective-wait"), 75, 2);
    mpi_job("", upper, LAYER(.writes = 640, .size = 4 * MIB, .io_s = 60));
    made_log(2, 0, 100); /* one rank waits for the other */
    RECORD(.rank = ALL_RANKS, .writes = 20, .size = MIB, .io_s = 1);
    RECORD(.module = "mpiio", .rank = ALL_RANKS, .writes = 20, .size = MIB, .io_s = 40,
           .collective = true,
           .counters = "SLOWEST_RANK=1 SLOWEST_RANK_BYTES=10485760 F_SLOWEST_RANK_TIME=79");
    expect("collective-wait");
    mpi_job("", upper, LAYER(.meta_s = 0.1)); /* the driver passed POSIX by */
}

Test(checks, amplification)
{
    struct made_record upper = {.writes = 640, .size = 4 * MIB, .collective = true};
    char *csv = mpi_job("amplification", upper, LAYER(.writes = 2560, .size = 4 * MIB, .io_s = 70));
    assert_holds(csv, "4.0 times");
    cr_assert_float_eq(cost_in(csv, "amplification"), 60, 0.01);
    mpi_job("", upper, LAYER(.writes = 700, .size = 4 * MIB, .io_s = 70));
    csv = mpi_job("amplification", LAYER(.reads = 640, .size = 4 * MIB),
                  LAYER(.reads = 6400, .size = 4 * MIB, .io_s = 70));
    assert_holds(csv, "romio_ds_read disable");
}

Test(checks, misaligned)
{
    const char *off = "FILE_NOT_ALIGNED=6400 CONSEC_WRITES=0";
    JOB(64, "misaligned", .rank = ALL_RANKS, .writes = 6400, .size = 1000000, .io_s = 60,
        .counters = off);
    JOB(64, "", .rank = ALL_RANKS, .writes = 6400, .size = 128 * MIB, .io_s = 60, .counters = off);
    JOB(64, "", .rank = ALL_RANKS, .writes = 6400, .size = 1000000, .io_s = 60,
        .counters = "FILE_NOT_ALIGNED=700 CONSEC_WRITES=0");
    JOB(1, "", .writes = 6400, .size = 1000000, .io_s = 60, .counters = "FILE_NOT_ALIGNED=6400");
}

static char *striped_job(const char *findings, int ranks, int stripes, long long writes)
{
    made_log(ranks, 0, 100);
    RECORD(.rank = ALL_RANKS, .writes = writes, .size = MIB, .io_s = 80);
    made_stripes(DATA, 0, stripes);
    return expect(findings);
}

Test(checks, striping)
{
    assert_holds(striped_job("striping", 256, 1, 20000), "lfs setstripe -c 32 /scratch/run/");
    striped_job("striping", 256, 4, 20000);
    striped_job("", 256, 16, 20000);
    striped_job("", 256, 1, 100);
    striped_job("", 1, 1, 20000);
}

/* 32 ranks write a file each, on 8 targets. Those that `slow` has a bit for take 80 s, not 4. */
static char *targets_job(const char *findings, unsigned slow)
{
    made_log(32, 0, 100);
    for (int rank = 0; rank < 32; rank++)
        RECORD(.path = text_of("/scratch/out.%d", rank), .rank = rank, .writes = 100,
               .size = 4 * MIB, .io_s = slow >> rank & 1 ? 80 : 4);
    for (int rank = 0; rank < 32; rank++)
        made_stripes(text_of("/scratch/out.%d", rank), rank % 8, 1);
    return expect(findings);
}

Test(checks, slow_target)
{
    char *csv = targets_job("slow-target", 0x08080808);
    assert_holds(csv, "4 files on Lustre target (OST) 3 moved 5.0 MiB/s each, against 100.0 MiB/s");
    cr_assert_float_eq(cost_in(csv, "slow-target"), 76, 0.01);
    targets_job("slow-target", 0x0a0a0a0a);
    targets_job("imbalance", 0x8);
    targets_job("", 0xffffffff);
}

Test(checks, stdio_bulk)
{
    JOB(1, "stdio-bulk", .module = "stdio", .writes = 10000000, .size = 100, .io_s = 60);
    JOB(1, "", .module = "stdio", .writes = 20, .size = 100, .io_s = 0.01);
    JOB(1, "", .module = "stdio", .writes = 1000, .size = 16 * MIB, .io_s = 60);
    JOB(1, "small-writes", .module = "stdio", .writes = 10000, .size = 100, .io_s = 60);
}

Test(checks, software_loading)
{
    for (int slow = 0; slow < 2; slow++) {
        made_log(128, 0, 100);
        for (int i = 0; i < 300; i++)
            RECORD(.path = text_of("/sw/env/lib/python3.12/site-packages/m%d.pyc", i),
                   .rank = ALL_RANKS, .reads = 128, .size = 9000, .io_s = 0.002,
                   .meta_s = slow ? 0.1 : 0.01, .counters = "MAX_BYTE_READ=8999");
        expect(slow ? "software-loading" : "");
    }
}
