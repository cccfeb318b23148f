#include "libparse/tests/support.h"
#include "sql/import.h"
#include "sql/import/paths.h"

#include <criterion/criterion.h>
#include <string.h>

static enum store_kind kind_beside(const char *path, const char *neighbour)
{
    struct parse_index environments = {0};
    size_t root = environment_root(neighbour);
    if (root)
        parse_index_add(&environments, neighbour, root);
    enum store_kind kind = path_kind(path, true, &environments);
    parse_index_clear(&environments);
    return kind;
}

Test(paths, software_is_known_by_what_it_is)
{
    const char *const paths[] = {
        "/apps/hdf5/lib/libhdf5.so.310.2.0",
        "/x/_json.cpython-311-x86_64-linux-gnu.so",
        "/home/u/project/model.py",
        "/p/.venv/lib/python3.12/site-packages/numpy-2.0.dist-info/METADATA",
        "/p/conda/lib/python311.zip",
        "/home/u/R/x86_64-pc-linux-gnu-library/4.3/dplyr/Meta/package.rds",
        "/sw/R/4.3/lib64/R/library/base/R/base.rdb",
        "/home/u/packages/dplyr/R/dplyr.rdb",
        "/etc/ld.so.cache",
        "/usr/lib/locale/locale-archive",
    };
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++)
        cr_expect_eq(kind_beside(paths[i], ""), STORE_SOFTWARE, "%s", paths[i]);
    cr_expect_eq(kind_beside("/e/ml/share/proj/proj.db", "/e/ml/lib/python3.9/os.py"),
                 STORE_SOFTWARE);
    cr_expect_eq(kind_beside("/e/ml/bin/python3", "/e/ml/pyvenv.cfg"), STORE_SOFTWARE);
}

Test(paths, data_is_never_hidden)
{
    const char *const paths[] = {
        "/scratch/lib/reads.fastq",
        "/scratch/envs/sample-7/field.nc",
        "/p/site-packages-study/a",
        "/p/run.so.nc",
        "/p/run.so.0001",
        "/p/python3/out.txt",
        "/p/share/mesh.h5",
        "/p/results/table",
        "/p/redis/data/dump.rdb",
        "/q/bin/0017",
        "/dev/shm/cache/train.bin",
        "/process/a",
        "/system/b",
        "/usr/workspace/u/c",
    };
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++)
        cr_expect_eq(kind_beside(paths[i], "/p/pyvenv.cfg"), STORE_DATA, "%s", paths[i]);
    cr_expect_eq(kind_beside("/q/share/proj.db", "/p/pyvenv.cfg"), STORE_DATA);
}

Test(paths, a_search_for_a_command_is_software)
{
    const struct parse_index none = {0};
    cr_expect_eq(path_kind("/opt/cuda/bin/dd", false, &none), STORE_SOFTWARE);
    cr_expect_eq(path_kind("/p/bin/counts.csv", false, &none), STORE_DATA);
    cr_expect_eq(path_kind("/p/bin/run/done", false, &none), STORE_DATA);
}

Test(paths, what_is_not_stored_is_other)
{
    const char *const paths[] = {"<STDOUT>", "pipe:[12]", "/proc/self/maps", "/dev/null",
                                 "/dev/shm/mpich_shar_tmpX1"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++)
        cr_expect_eq(kind_beside(paths[i], ""), STORE_OTHER, "%s", paths[i]);
}

Test(paths, patterns_fold_numbers_but_not_formats)
{
    const char *const cases[][2] = {
        {"/r/shard-00-012/sample_0000001.npz", "/r/shard-#-#/sample_#.npz"},
        {"/r/out17.h5", "/r/out#.h5"},
        {"/r/ckpt.0004", "/r/ckpt.#"},
        {"/r/9f86d081884c7d65.blob", "/r/#.blob"},
        {"/r/decade/facade1", "/r/decade/facade#"},
        {"", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char pattern[64];
        path_pattern(cases[i][0], pattern);
        cr_expect_str_eq(pattern, cases[i][1]);
    }
}

Test(paths, an_interpreters_program_is_its_script)
{
    const char *const cases[][2] = {
        {"/opt/bin/lmp -in a.lj ", "lmp"},
        {"/e/bin/python3.11 -u -W ignore /p/train.py --lr 1", "train.py"},
        {"python -m torch.distributed.run x", "torch.distributed.run"},
        {"python -m mpi4py solve.py", "solve.py"},
        {"/usr/lib/R/bin/exec/R --no-echo --file=fit.R", "fit.R"},
        {"python -B -c from a import b", "python"},
        {"shuffle input", "shuffle"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        bool vague;
        cr_expect_str_eq(keep(command_program(cases[i][0], &vague)), cases[i][1]);
        cr_expect_eq(vague, strcmp(cases[i][1], "python") == 0);
    }
}

Test(paths, full_paths_are_plain_and_valid)
{
    cr_expect_str_eq(keep(import_full_path("/a/b", "./../c//d/")), "/a/c/d");
    cr_expect_str_eq(keep(import_full_path("/a", "/x/\xff")), "/x/\\xff");
    cr_expect_str_eq(keep(import_full_path("/", "..")), "/");
}
