/* What `make install` puts in place: the library, the man pages and the completion. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* Installs the build under test as it is: -o keeps make from building anything. */
#define MAKE "make -s -j1 -o all BUILD=\"$IOLOG_BIN/..\" "

Test(install, uninstall_removes_every_file)
{
    run_ok(MAKE "install DESTDIR=\"$T/a b\" PREFIX=/opt/io");
    assert_holds(run_ok("\"$T/a b/opt/io/bin/iolog\" report --jobs " HEAT3D), "heat3d");
    assert_holds(run_ok("cat \"$T/a b/opt/io/lib/pkgconfig/iolog-parse.pc\""), "prefix=/opt/io\n");
    run_ok("\"$T/a b/opt/io/share/doc/iolog/docs/recipes/import-sharded.sh\" --help");
    run_ok("touch \"$T/a b/opt/io/bin/other\"");
    run_ok(MAKE "uninstall DESTDIR=\"$T/a b\" PREFIX=/opt/io");
    cr_assert_str_eq(run_ok("cd \"$T/a b\" && find . ! -type d"), "./opt/io/bin/other\n");
}

Test(install, library_exports_only_its_header)
{
    char *header = read_whole("libparse/parse.h", NULL);
    char *symbols = run_ok("nm -g --defined-only \"$IOLOG_BIN/../libiolog-parse.a\" |"
                           " awk 'NF == 3 { print $3 }'");
    assert_holds(symbols, "parse_file\n");
    for (char *name = strtok(symbols, "\n"); name; name = strtok(NULL, "\n"))
        cr_assert(strncmp(name, "parse_", 6) == 0 && strstr(header, name), "%s is exported", name);
}

Test(install, example_in_the_docs_builds_and_runs)
{
    write_text("app.strace", "openat(AT_FDCWD, \"/data/out\", O_WRONLY|O_CREAT, 0644) = 3\n"
                             "write(3, \"a\"..., 4096) = 4096\n"
                             "write(3, \"a\"..., 4096) = 100\n"
                             "close(3) = 0\n");
    run_ok(MAKE "install DESTDIR= PREFIX=\"$T/prefix\"");
    run_ok("sed -n '/^```c$/,/^```$/{/```/!p}' docs/library.md >\"$T/written.c\" && cd \"$T\" &&"
           " export PKG_CONFIG_PATH=$T/prefix/lib/pkgconfig:$PKG_CONFIG_PATH &&"
           " ${CC:-cc} $CFLAGS $LDFLAGS -Wall -Wextra -Werror written.c"
           " $(pkg-config --cflags --libs iolog-parse) -o written");
    cr_assert_str_eq(run_ok("cd \"$T\" && ./written app.strace"), "app.strace: 4196\n");
}

/* What bash would offer at the end of a line, whose words are given in the shell's quoting. */
static char *completions(const char *words)
{
    return run_ok(
        "bash -c '. cmd/front/completion.bash; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1))"
        "; _iolog \"$1\" \"${@: -1}\" \"${@: -2:1}\"; echo \"${COMPREPLY[*]} \"' bash %s",
        words);
}

Test(install, completion_offers_commands_and_values)
{
    cr_assert_str_eq(completions("iolog re"), "report remove \n");
    cr_assert_str_eq(completions("iolog help s"), "sql \n");
    cr_assert_str_eq(completions("iolog import --tot"), "--totals-only \n");
    cr_assert_str_eq(completions("iolog sql --format ''"), "table csv json \n");
    cr_assert_str_eq(completions("iolog plot --format ''"), "csv json \n");
    cr_assert_str_eq(completions("iolog-report --layer = M"), "MPI-IO \n");
    cr_assert_str_eq(completions("iolog-import --timezone ''"), " \n");
    cr_assert_str_eq(completions("iolog-import --db ''"), " \n");
}

Test(install, every_option_is_completed_and_in_its_man_page)
{
    bool have_pages = run("command -v scdoc").status == 0;
    char *programs = run_ok("ls \"$IOLOG_BIN\""), *rest;
    for (char *program; (program = strtok_r(programs, "\n", &programs));) {
        char *options =
            run_ok("%s --help | grep '^  -' | cut -c-24 | grep -o -- '--[a-z-]*'", program);
        char *offered = completions(text_of("%s --", program));
        char *page =
            have_pages ? run_ok("tr -d '\\\\' <\"$IOLOG_BIN/../man/%s.1\"", program) : NULL;
        for (char *name = strtok_r(options, "\n", &rest); name;
             name = strtok_r(NULL, "\n", &rest)) {
            assert_holds(offered, text_of("%s ", name));
            if (page)
                assert_holds(page, text_of("fB%sfR", name));
        }
    }
}
