/* Kinds of file. Software is known by what it is: a shared object, a module, or part of the tree of
 * an environment. In doubt a file is data, because lists and figures leave software out. */
#include "sql/import/paths.h"

#include <ctype.h>
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; *starts; starts++)
        if (**starts == *text && starts_with(text, *starts))
            return true;
    return false;
}

static bool is_any(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (**words == *text && strcmp(text, *words) == 0)
            return true;
    return false;
}

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *suffix_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : "";
}

static bool is_other(const char *path)
{
    if (*path != '/')
        return starts_with_any(path, LIST("<", "pipe:[", "socket:[", "anon_inode:"));
    /* Users keep data in /dev/shm too, beside the MPI library's segments. */
    if (starts_with(path, "/dev/shm/"))
        return starts_with_any(path + strlen("/dev/shm/"),
                               LIST("mpich_shar", "vader_segment", "sm_segment", "ucx_shm", "psm2_",
                                    "psm_shm", "Intel_MPI", "open_mpi", "sem.", "nccl-", "torch_"));
    return starts_with_any(path + 1, LIST("proc/", "sys/", "dev/", "memfd:")) ||
           is_any(path + 1, LIST("proc", "sys", "dev"));
}

/* libm.so, libm.so.6 or _json.cpython-311.so, but not run.so.nc or run.so.0001 */
static bool is_shared_object(const char *name)
{
    for (const char *at = name; (at = strstr(at, ".so")); at++) {
        const char *version = at + strlen(".so");
        if (!*version || (*version == '.' && starts_with(name, "l") &&
                          version[strspn(version, ".0123456789")] == '\0'))
            return true;
    }
    return false;
}

/* "/lib/python3.11" or "/lib64/python311.zip" at `at`, which is a slash. */
static bool is_python_library(const char *at)
{
    const char *rest = starts_with(at, "/lib/python")     ? at + strlen("/lib/python")
                       : starts_with(at, "/lib64/python") ? at + strlen("/lib64/python")
                                                          : NULL;
    return rest && isdigit((unsigned char)*rest);
}

size_t environment_root(const char *path)
{
    for (const char *at = strchr(path, '/'); at; at = strchr(at + 1, '/'))
        if ((at[1] == 'l' && (is_python_library(at) || starts_with(at, "/lib/R/"))) ||
            (at[1] == 'c' && starts_with(at, "/conda-meta/")) ||
            (at[1] == 'p' && strcmp(at, "/pyvenv.cfg") == 0))
            return (size_t)(at - path);
    return 0;
}

static bool has_software_folder(const char *path)
{
    for (const char *at = strchr(path, '/'); at; at = strchr(at + 1, '/')) {
        if (at[1] == 'l' && is_python_library(at))
            return true;
        if (starts_with_any(at + 1,
                            LIST("site-packages/", "dist-packages/", "__pycache__", "conda-meta/",
                                 "lib/R/", "lib64/R/", "R/library/", "R/site-library/", "R/x86_64-",
                                 "R/aarch64-", "renv/library/", "lib/perl5/", "node_modules/",
                                 ".julia/compiled/", ".julia/packages/", "opt/spack/")))
            return true;
    }
    return false;
}

/* An environment can be made in a project's own folder, so only its usual subfolders count, and
 * nothing in them that is named like data. */
static bool in_environment(const char *path, const struct parse_index *environments)
{
    for (const char *at = strchr(path, '/'); at; at = strchr(at + 1, '/'))
        if (starts_with_any(at + 1, LIST("bin/", "sbin/", "lib/", "lib64/", "libexec/", "include/",
                                         "share/", "etc/", "ssl/")) &&
            parse_index_find(environments, path, (size_t)(at - path)) >= 0)
            return true;
    return false;
}

static bool is_system_file(const char *path)
{
    return *path == '/' &&
           starts_with_any(path + 1, LIST("lib/", "lib64/", "bin/", "sbin/", "etc/", "usr/lib",
                                          "usr/bin/", "usr/sbin/", "usr/share/", "usr/include/",
                                          "usr/local/lib", "usr/local/bin/"));
}

static bool is_named_like_data(const char *suffix)
{
    return is_any(suffix, LIST("h5", "hdf5", "hdf", "nc", "nc4", "csv", "tsv", "npy", "npz", "dat",
                               "parquet", "fits", "grib", "grb", "fa", "fasta", "fastq", "bam",
                               "root", "pt", "pkl", "tif", "tiff", "bin", "out", "log", "gz"));
}

/* Whether `path`, from the folder that holds its last component `name`, starts in one of the ways.
 */
static bool lies_in(const char *path, const char *name, const char *const *starts)
{
    const char *slash = name > path ? memrchr(path, '/', (size_t)(name - path - 1)) : NULL;
    return starts_with_any(slash ? slash + 1 : path, starts);
}

enum store_kind path_kind(const char *path, bool moved_data, const struct parse_index *environments)
{
    if (is_other(path))
        return STORE_OTHER;
    const char *name = last_component(path), *suffix = suffix_of(name);
    bool software =
        is_any(suffix, LIST("py", "pyc", "pyo", "pyd", "dylib")) ||
        (is_any(suffix, LIST("rdb", "rdx")) &&
         lies_in(path, name, LIST("R/", "help/", "data/Rdata."))) ||
        is_any(name, LIST("pyvenv.cfg", "site-packages", "dist-packages")) ||
        is_shared_object(name) || has_software_folder(path) ||
        (!is_named_like_data(suffix) &&
         (is_system_file(path) ||
          /* A shell looks for a command in each folder of PATH. */
          (!moved_data && lies_in(path, name, LIST("bin/", "sbin/", "condabin/", "shims/"))) ||
          (environments->count && in_environment(path, environments))));
    return software ? STORE_SOFTWARE : STORE_DATA;
}
