#include "libparse/tests/support.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void **kept;
static size_t kept_count, kept_capacity;
static char scratch_folder[] = "/tmp/iolog-test-XXXXXX";

void *keep(void *memory)
{
    if (!memory || !parse_reserve(&kept, &kept_capacity, kept_count + 1, sizeof *kept))
        abort();
    return kept[kept_count++] = memory;
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    char *text;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return keep(size < 0 ? NULL : text);
}

char *corpus(const char *path)
{
    if (access("../shared/corpus", R_OK) != 0) {
        cr_assert_null(getenv("IOLOG_NEED_CORPUS"), "../shared/corpus is missing");
        cr_skip_test("needs ../shared/corpus");
    }
    return text_of("../shared/corpus/%s", path);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_scratch(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *scratch(const char *name)
{
    if (strstr(scratch_folder, "XXXXXX")) {
        cr_assert_not_null(mkdtemp(scratch_folder));
        atexit(remove_scratch);
    }
    return text_of("%s/%s", scratch_folder, name);
}

char *write_scratch(const char *name, const void *data, size_t size)
{
    char *path = scratch(name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        cr_assert_fail("cannot write %s", path);
    return path;
}

char *write_text(const char *name, const char *text)
{
    return write_scratch(name, text, strlen(text));
}

char *read_whole(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        cr_assert_fail("cannot open %s", path);
        abort();
    }
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *data = keep(calloc(length + 1, 1));
    length = fread(data, 1, length, file);
    fclose(file);
    if (size)
        *size = length;
    return data;
}

uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 24;
}
