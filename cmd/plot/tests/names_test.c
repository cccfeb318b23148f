#include "cmd/plot/making.h"

#include <criterion/criterion.h>

static struct figure figure;

static void release(void)
{
    figure_free(&figure);
}

TestSuite(plot_names, .fini = release);

Test(plot_names, the_common_directory_goes_to_the_title)
{
    const char *paths[] = {"/scratch/run/in/a.dat", "/scratch/run/in/b.dat",
                           "/scratch/run/out.dat"};
    cr_assert_str_eq(shorten_paths(&figure, paths, 3, 40), ", under /scratch/run/");
    cr_assert_str_eq(paths[0], "in/a.dat");
    cr_assert_str_eq(paths[2], "out.dat");
}

Test(plot_names, an_outlier_stays_whole)
{
    const char *paths[] = {"/scratch/run/a.dat", "/etc/hosts", "/scratch/run/b.dat"};
    cr_assert_str_eq(shorten_paths(&figure, paths, 3, 40), ", relative to /scratch/run/");
    cr_assert_str_eq(paths[0], "a.dat");
    cr_assert_str_eq(paths[1], "/etc/hosts");
}

Test(plot_names, a_long_name_starts_where_it_differs)
{
    const char *paths[] = {"ocean/output/monthly/means/warm/fields/temperature.nc",
                           "ocean/output/monthly/means/cold/fields/temperature.nc"};
    cr_assert_str_eq(shorten_paths(&figure, paths, 2, 30), "");
    cr_assert_str_eq(paths[0], "…warm/fields/temperature.nc");
    cr_assert_str_eq(paths[1], "…cold/fields/temperature.nc");
}
