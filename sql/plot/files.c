/* A job's files, numbered from 0. */
#include "sql/plot/parts.h"

#include <stdlib.h>
#include <string.h>

int32_t file_of_path(const struct plot_job *job, int64_t path)
{
    return (int32_t)id_table_get(&job->file_numbers, (uint32_t)path) - 1;
}

/* The file of a row that starts with its path, place and kind; added if it is new. -1 after a
 * failure. */
static int32_t file_of_row(struct plot_job *job, sqlite3_value **row)
{
    uint32_t path = (uint32_t)sqlite3_value_int64(row[0]);
    int32_t file = file_of_path(job, path);
    if (file >= 0)
        return file;
    if (!parse_reserve(&job->files, &job->file_capacity, job->file_count + 1, sizeof *job->files) ||
        !id_table_set(&job->file_numbers, path, (uint32_t)job->file_count + 1)) {
        store_out_of_memory(job->store);
        return -1;
    }
    file = (int32_t)job->file_count++;
    job->files[file] = (struct plot_file){path, sqlite3_value_int(row[1]),
                                          (uint8_t)sqlite3_value_int(row[2]), false};
    return file;
}

bool take_file_io(struct plot_job *job, sqlite3_value **row, struct file_io *taken)
{
    *taken = (struct file_io){.file = file_of_row(job, row),
                              .layer = sqlite3_value_int(row[3]),
                              .process = process_number(value_integer(row[4])),
                              .counts = (unsigned)sqlite3_value_int(row[5])};
    return taken->file >= 0 && taken->layer >= 0 && taken->layer < PARSE_LAYERS;
}

static void list_file(void *job, sqlite3_value **row)
{
    int32_t file = file_of_row(job, row);
    if (file >= 0)
        file_at(job, file)->excluded = !sqlite3_value_int(row[3]);
}

/* Logs may disagree on a file's kind, and then the job's word counts. The files of one log, with no
 * test of names, come with its counters. */
bool list_files(struct plot_job *job)
{
    if (job->files_listed || !job->log_count)
        return store_ok(job->store);
    job->files_listed = true;
    if (!job->selection->glob && job->log_count == 1)
        return parts_take(job, &job->logs[0]);
    const char *tested = "SELECT feed(p.id, f.place, f.kind, {glob})" OF_JOBS(
        "job_file", "f") "CROSS JOIN path p ON p.id = f.id & 0xffffffff";
    const char *all = "SELECT feed(f.id & 0xffffffff, f.place, f.kind, 1)" OF_JOBS("job_file", "f");
    return store_feed(job->store, job_query(job, job->selection->glob ? tested : all), list_file,
                      job);
}

char *file_name(struct plot_job *job, int32_t file)
{
    sqlite3_stmt *row = store_query(job->store, "SELECT text FROM path WHERE id = ?1", "i",
                                    (int64_t)job->files[file].path);
    char *name = strdup(store_step(job->store, row) ? store_text(row, 0) : "");
    sqlite3_reset(row);
    if (!name)
        store_out_of_memory(job->store);
    return name;
}

void files_free(struct plot_job *job)
{
    id_table_free(&job->file_numbers);
    free(job->files);
}
