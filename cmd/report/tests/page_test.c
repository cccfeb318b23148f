/* --html: the page as a file, and as headless Chromium shows it. */
#include "cmd/report/tests/rows.h"

#include <stdlib.h>
#include <unistd.h>

#define MARKUP "<img src=x onerror=document.title=1><script>document.title=2</script>&amp;'"

/* Added to the page: it sorts the files by bytes written, twice, and notes what it sees. */
static const char probe[] =
    "<script>onload = () => {\n"
    "  const th = [...document.querySelectorAll('th')];\n"
    "  const table = th.find(cell => cell.textContent === 'path').closest('table');\n"
    "  const written = [...table.rows[0].cells].find(cell => cell.textContent === 'written');\n"
    "  const first = () => table.rows[1].cells[0].textContent;\n"
    "  written.click(); const largest = first(); written.click();\n"
    "  const images = [...document.images];\n"
    "  const facts = {largest, smallest: first(), title: document.title,\n"
    "    broken: images.filter(image => !image.naturalWidth).length, figures: images.length > 2,\n"
    "    scripts: document.scripts.length, loaded: "
    "performance.getEntriesByType('resource').length};\n"
    "  document.body.textContent = JSON.stringify(facts);\n"
    "};</script>\n";

Test(report_page, has_its_sections_in_order_and_needs_nothing_else)
{
    run_ok("iolog-report --html $T/page.html testdata/heat3d");
    const char *page = read_whole(scratch("page.html"), NULL), *at = page;
    const char *parts[] = {"<h2>Findings", "<h2>Summary",   "460.0 MiB read",     "<h2>Efficiency",
                           "--time=",      "<h2>Figures",   "base64,iVBORw0KGgo", "<h2>Files",
                           "part0.dat",    "<h2>Processes", "<h2>Warnings",       "</html>"};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        cr_assert_not_null(at = strstr(at, parts[i]), "no %s in its place", parts[i]);
    cr_assert(!strstr(page, "://") && !strstr(page, "href="));
}

Test(report_page, opens_with_the_findings_and_stays_small)
{
    run_ok("iolog-report --html $T/page.html %s", corpus("darshan/sample-badost.darshan"));
    size_t size;
    const char *page = read_whole(scratch("page.html"), &size);
    const char *finding = strstr(page, "<dt>slow-target</dt>");
    cr_assert(finding && finding < strstr(page, "<h2>Summary"));
    cr_assert(strstr(page, "<h2>Files by name pattern"));
    cr_assert_lt(size, 2 << 20);
}

Test(report_page, works_for_a_job_with_no_log)
{
    run_ok("iolog-report --html $T/page.html testdata/heat3d/sacct.txt");
    assert_holds(read_whole(scratch("page.html"), NULL), "no Darshan log or trace of this job");
    cr_assert_eq(run("iolog-report --html $T/page.html --format csv " HEAT3D).status, 2);
}

Test(report_page, keeps_markup_as_text_and_sorts_in_chromium, .timeout = 180)
{
    if (run("command -v chromium").status != 0) {
        cr_assert_null(getenv("IOLOG_NEED_CORPUS"), "chromium is not on PATH");
        cr_skip_test("chromium is not on PATH");
    }
    /* As text, "900 B" would sort above "2.0 KiB". */
    write_text("app.strace",
               "7 1798874190.0 execve(\"/bin/</title><b>\", [\"<i>\"], 0x1) = 0 <0.1>\n"
               "7 1798874191.0 openat(AT_FDCWD, \"/d/small\", O_RDWR) = 3 <0.1>\n"
               "7 1798874192.0 write(3, \"\", 900) = 900 <0.1>\n"
               "7 1798874193.0 read(3, \"\", 9000) = 9000 <0.1>\n"
               "7 1798874194.0 openat(AT_FDCWD, \"/d/" MARKUP "\", O_RDWR) = 4 <0.1>\n"
               "7 1798874195.0 write(4, \"\", 2048) = 2048 <0.1>\n");
    run_ok("iolog-report --as-job 3 --html $T/page.html $T/app.strace");
    write_text("probed.html", text_of("%s%s", read_whole(scratch("page.html"), NULL), probe));
    char *shown = run_ok("chromium --headless %s --disable-gpu --disable-quic --no-first-run"
                         " --disable-background-networking --disable-component-update"
                         " --disable-sync --user-data-dir=$T/browser --dump-dom"
                         " file://$T/probed.html | sed -n 's/.*<body>//p'",
                         geteuid() == 0 ? "--no-sandbox" : "");
    assert_holds(shown, "\"largest\":\"/d/&lt;img src=x onerror=document.title=1&gt;&lt;script&gt;"
                        "document.title=2&lt;/script&gt;&amp;amp;'\",\"smallest\":\"/d/small\"");
    assert_holds(shown, "\"title\":\"Job 3 (");
    assert_holds(shown, "\"broken\":0,\"figures\":true,\"scripts\":2,\"loaded\":0");
}
