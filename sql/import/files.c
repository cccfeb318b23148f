/* The end of a log: goes through its files, and writes and sums each one's rows. */
#include "sql/import/files.h"

#include "sql/import/paths.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_FOLD 4096

struct file_pass {
    struct parse_index environments;
    struct file_sums sums;
    struct parse_totals *totals; /* of the current file */
    size_t count, capacity;
    char pattern[PARSE_MAX_NAME + 1];
};

static int compare_totals(const void *left, const void *right)
{
    const struct parse_totals *a = left, *b = right;
    return a->process != b->process ? COMPARE(a->process, b->process) : COMPARE(a->layer, b->layer);
}

/* Datasets of one file, say. Their slowest ranks waited in turn; the longest names the rank. */
static void merge_totals(struct parse_totals *sum, const struct parse_totals *more, int64_t ranks)
{
    double wall_s = totals_wall_time(sum, ranks), more_s = totals_wall_time(more, ranks);
    int64_t bytes = sum->slowest.bytes;
    add_count(&bytes, more->slowest.bytes);
    if (more->slowest.rank != PARSE_NONE && (sum->slowest.rank == PARSE_NONE || more_s > wall_s))
        sum->slowest.rank = more->slowest.rank;
    add_time(&wall_s, more_s);
    sum->slowest.io_s = wall_s;
    sum->slowest.bytes = bytes;
    sum->fastest = (struct parse_rank_share){PARSE_NONE, PARSE_NONE, NAN};
    totals_add(sum, more);
}

/* Leaves one record per process and layer, in that order. */
static void fold_totals(const struct digest *digest, struct file_pass *pass)
{
    size_t count = pass->count;
    if (count < 2)
        return;
    qsort(pass->totals, count, sizeof *pass->totals, compare_totals);
    pass->count = 1;
    for (size_t i = 1; i < count; i++) {
        struct parse_totals *last = &pass->totals[pass->count - 1];
        if (compare_totals(last, &pass->totals[i]) == 0)
            merge_totals(last, &pass->totals[i], digest->input.run.processes);
        else if (pass->count++ < i)
            last[1] = pass->totals[i];
    }
}

/* Folds as it goes, since one file may have millions of records and few processes. */
static bool load_file(struct digest *digest, struct file_pass *pass, int32_t name)
{
    const struct held_totals *held = &digest->input.totals;
    size_t fold_at = FIRST_FOLD;
    pass->count = 0;
    for (int32_t entry = name_facts(digest, name)->totals; entry;
         entry = held->entries[entry - 1].previous) {
        if (!digest_require(digest, parse_reserve(&pass->totals, &pass->capacity, pass->count + 1,
                                                  sizeof *pass->totals)))
            return false;
        totals_unpack(held, entry - 1, &pass->totals[pass->count++]);
        if (pass->count == fold_at) {
            fold_totals(digest, pass);
            fold_at = 2 * pass->count + FIRST_FOLD;
        }
    }
    fold_totals(digest, pass);
    return pass->count > 0;
}

static int64_t count_processes(const struct digest *digest, const struct file_pass *pass)
{
    if (pass->totals[0].process == PARSE_ALL_PROCESSES && digest->input.run.processes > 0)
        return digest->input.run.processes;
    int64_t count = 1;
    for (size_t i = 1; i < pass->count; i++)
        count += pass->totals[i].process != pass->totals[i - 1].process;
    return count;
}

static void put_file_row(struct digest *digest, const struct file_row *row, int64_t processes)
{
    const struct parse_totals *totals = row->totals;
    const struct parse_transfer_totals *read = &totals->transfer[PARSE_READ];
    const struct parse_transfer_totals *write = &totals->transfer[PARSE_WRITE];
    struct rows *rows = digest_row(digest, TABLE_FILE_IO, 27);
    if (!rows)
        return;
    put_cell(rows, CELL_OWNER, 0);
    put_named(rows, CELL_NAME, row->path);
    put_named(rows, CELL_PLACE, row->place);
    put_integer(rows, row->kind);
    put_integer(rows, totals->layer);
    put_owned(rows, totals->process);
    put_integer(rows, row->counts);
    put_integer(rows, read->bytes);
    put_integer(rows, write->bytes);
    put_real(rows, read->first_s);
    put_real(rows, read->last_s);
    put_real(rows, write->first_s);
    put_real(rows, write->last_s);
    put_integer(rows, read->calls);
    put_integer(rows, write->calls);
    put_integer(rows, totals->opens);
    put_real(rows, read->busy_s);
    put_real(rows, write->busy_s);
    put_real(rows, totals->meta_s);
    put_integer(rows, read->extent);
    put_integer(rows, processes);
    put_integer(rows, digest->input.run.short_totals >> totals->layer & 1);
    uint8_t sizes[PACKED_SIZES_BYTES];
    put_blob(rows, sizes, pack_sizes(totals, sizes));
    bool shared = totals->process == PARSE_ALL_PROCESSES;
    put_integer(rows, shared ? totals->slowest.rank : PARSE_NONE);
    put_integer(rows, shared ? totals->slowest.bytes : PARSE_NONE);
    put_real(rows, shared ? totals_wall_time(totals, digest->input.run.processes) : NAN);
    digest_note_time(digest, fmin(read->first_s, write->first_s));
    digest_note_time(digest, fmax(read->last_s, write->last_s));
}

static bool moved_data(const struct file_pass *pass)
{
    for (const struct parse_totals *each = pass->totals; each < pass->totals + pass->count; each++)
        if (each->transfer[PARSE_READ].bytes > 0 || each->transfer[PARSE_WRITE].bytes > 0)
            return true;
    return false;
}

static void finish_file(struct digest *digest, struct file_pass *pass, int32_t name)
{
    unsigned counts[PARSE_LAYERS];
    weigh_layers(pass->totals, pass->count,
                 digest->input.run.short_totals | digest->input.run.bypassed, counts);
    struct file_row row = {
        .kind = path_kind(name_text(digest, name), moved_data(pass), &pass->environments),
        .path = name_number(digest, name),
        .pattern = pass->pattern};
    row.place = place_number(digest, name, row.kind, pass->pattern);
    for (size_t i = 0; i < pass->count; i++)
        row.layers |= 1U << pass->totals[i].layer;
    row.alone =
        row.kind == STORE_DATA && stands_alone(&digest->input.run, pass->totals, pass->count);
    for (size_t i = 0; i < pass->count && !digest->input.out_of_memory; i++) {
        row.totals = &pass->totals[i];
        row.counts = counts[row.totals->layer];
        put_file_row(digest, &row, i ? 0 : count_processes(digest, pass));
        sums_add(digest, &pass->sums, &row);
        processes_add(digest, row.totals, row.counts, row.kind);
    }
}

void digest_finish_files(struct digest *digest)
{
    struct digest_input *input = &digest->input;
    struct file_pass *pass = malloc(sizeof *pass);
    if (!pass) {
        digest_require(digest, false);
        return;
    }
    memset(pass, 0, offsetof(struct file_pass, pattern));
    for (int32_t name = 0; (size_t)name < input->name_count; name++) {
        const char *path = name_text(digest, name);
        size_t root = environment_root(path);
        if (root)
            digest_require(digest, parse_index_add(&pass->environments, path, root) >= 0);
    }
    for (int32_t name = 0; (size_t)name < input->name_count && !input->given_up; name++)
        if (load_file(digest, pass, name))
            finish_file(digest, pass, name);
    activity_settle(digest);
    sums_finish(digest, &pass->sums);
    parse_index_clear(&pass->environments);
    free(pass->totals);
    free(pass);
}
