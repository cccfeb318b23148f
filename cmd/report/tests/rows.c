#include "cmd/report/tests/rows.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>

static void put_value(FILE *out, const json_t *value)
{
    if (json_is_integer(value))
        fprintf(out, "%lld", (long long)json_integer_value(value));
    else if (json_is_real(value))
        fprintf(out, "%.4g", json_real_value(value));
    else
        fputs(json_is_null(value) ? "NULL" : json_string_value(value), out);
}

char *report_rows(const char *columns, const char *format, ...)
{
    char *arguments, *text = NULL;
    size_t size = 0;
    va_list list;
    va_start(list, format);
    cr_assert_geq(vasprintf(&arguments, format, list), 0);
    va_end(list);
    json_t *rows = json_loads(run_ok("iolog-report --format json %s", arguments), 0, NULL);
    cr_assert(json_is_array(rows), "%s gave no JSON array", arguments);
    FILE *out = open_memstream(&text, &size);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *separator = i ? "\n" : "";
        char *rest = text_of("%s", columns);
        for (const char *name; (name = strsep(&rest, " ")); separator = "|") {
            const json_t *value = json_object_get(json_array_get(rows, i), name);
            if (!value)
                cr_assert_fail("%s has no column %s", arguments, name);
            fputs(separator, out);
            put_value(out, value);
        }
    }
    fclose(out);
    json_decref(rows);
    free(arguments);
    return keep(text);
}
