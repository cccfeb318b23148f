/* Finds a job id in a file's name. Only spellings that announce one count: a stray number, such as
 * a date or a node's, would join the input to an unrelated job. */
#include "libparse/input/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ID_DIGITS 10

static const char *const file_words[] = {
    "slurm",   "job",     "jobid",  "extract", "totals", "energy",   "filesystem",
    "network", "profile", "h5dump", "seff",    "sstat",  "sprofile",
};
static const char *const folder_words[] = {"job", "jobid", "slurm"};

/* The number that follows one of `words` in name[0..length). */
static int64_t id_after(const char *name, size_t length, const char *const *words, size_t count)
{
    const char *end = name + length;
    for (const char *word = name; word < end; word++) {
        if (word > name && isalnum((unsigned char)word[-1]))
            continue;
        for (size_t i = 0; i < count; i++) {
            size_t size = strlen(words[i]);
            if (strncasecmp(word, words[i], size) != 0)
                continue;
            const char *digits = word + size;
            if (digits[0] == '-' && isalpha((unsigned char)digits[1]) && digits[2] == '_')
                digits += 2; /* an option, as in h5dump-y_4104 */
            digits += digits < end && strchr("-_.", *digits) != NULL;
            size_t run = strspn(digits, "0123456789");
            if (!run || run > MAX_ID_DIGITS || *digits == '0' ||
                isalpha((unsigned char)digits[run]))
                continue;
            /* slurm-4107_1.out names an array task, whose own id differs; job-2027-01 a date. */
            if (digits[run] && strchr("-_", digits[run]) && isdigit((unsigned char)digits[run + 1]))
                return PARSE_NONE;
            return strtoll(digits, NULL, 10);
        }
    }
    return PARSE_NONE;
}

int64_t job_id_in_name(const char *path)
{
    const char *name = base_name(path);
    int64_t id = id_after(name, strlen(name), file_words, COUNT_OF(file_words));
    if (id != PARSE_NONE || name == path)
        return id;
    const char *folder = name - 1;
    while (folder > path && folder[-1] != '/')
        folder--;
    return id_after(folder, (size_t)(name - 1 - folder), folder_words, COUNT_OF(folder_words));
}
