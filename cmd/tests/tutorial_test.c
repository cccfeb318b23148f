#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <string.h>

Test(tutorial, its_commands_run_and_find_what_it_says)
{
    if (run("strace -o /dev/null true").status != 0)
        cr_skip_test("strace is missing, or may not trace here");
    char *out = run_ok("awk '/^```/ { on = /sh$/; next } on' docs/tutorial.md > $T/steps.sh &&"
                       "cd $T && sh -e steps.sh && test -s ticket.html -a -s sizes.png");
    assert_holds(out, "1. small-writes");
    assert_holds(out, "40,000 writes of 100 B");
    assert_query("SELECT writes, written_bytes FROM files WHERE path LIKE '%/out.dat' ORDER BY job",
                 "40000|4000000\n4|4000000");
}
