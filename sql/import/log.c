/* The log's own row. */
#include "sql/import/digest.h"
#include "sql/import/paths.h"

#include <stdlib.h>
#include <string.h>

static void keep_text(struct digest *digest, const char **text, const char *before)
{
    if (*text)
        digest_require(digest, (*text = strdup(*text)) != NULL);
    free((void *)before);
}

void digest_run(struct digest *digest, const struct parse_run *run)
{
    struct digest_input *input = &digest->input;
    struct parse_run before = input->run;
    input->run = *run;
    input->has_run = true;
    keep_text(digest, &input->run.user, before.user);
    keep_text(digest, &input->run.command, before.command);
    keep_text(digest, &input->run.version, before.version);
    double start_time = run->origin_time + time_or_zero(run->start_s);
    input->too_old = start_time < digest->settings->since;
    if (input->too_old)
        digest_claim_log(digest, start_time, fmax(run->end_time, start_time + run->elapsed_s));
}

bool digest_knows_bytes(const struct digest *digest, int op)
{
    return digest->input.sized[op] || digest->input.run.complete_copy;
}

bool digest_knows_time(const struct digest *digest)
{
    return digest->input.timed || (!digest->input.totals.count && digest->input.run.complete_copy);
}

static void put_io(const struct digest *digest, struct rows *rows)
{
    const struct digest_input *input = &digest->input;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        put_integer(rows, digest_knows_bytes(digest, op) ? input->bytes[op] : PARSE_NONE);
    struct wait slowest = waits_slowest(&input->waits);
    double known = digest_knows_time(digest) ? 1 : NAN, run_s = input->run.elapsed_s;
    for (int part = 0; part < TIME_PARTS; part++)
        put_real(rows, known * input->waits.summed.parts_s[part]);
    /* Darshan adds up threads, and shared files have different slowest ranks, but nobody waits
     * longer than the run. */
    double scale = wait_s(&slowest) > run_s ? run_s / wait_s(&slowest) : 1;
    put_real(rows, known * fmin(input->io_s, run_s));
    for (int part = 0; part < TIME_PARTS; part++)
        put_real(rows, known * scale * slowest.parts_s[part]);
}

void digest_finish_log(struct digest *digest)
{
    struct digest_input *input = &digest->input;
    const struct parse_run *run = &input->run;
    double start_s = time_or_zero(run->start_s);
    double last_s = isnan(run->elapsed_s) ? input->latest_s : start_s + run->elapsed_s;
    double end_time =
        isnan(run->end_time) ? run->origin_time + start_s + run->elapsed_s : run->end_time;
    digest_claim_log(digest, run->origin_time + start_s,
                     isnan(end_time) ? run->origin_time + fmax(last_s, start_s) : end_time);

    struct rows *rows = rows_begin(&input->batch->log, 32);
    if (!digest_require(digest, rows))
        return;
    bool vague = false;
    char *program = run->command ? command_program(run->command, &vague) : NULL;
    input->incomplete |= run->short_totals || run->short_events;
    put_cell(rows, CELL_OWNER, 0);
    put_text(rows, run->command);
    put_text(rows, program);
    put_integer(rows, vague);
    put_text(rows, run->version);
    put_real(rows, run->origin_time);
    put_real(rows, start_s);
    put_real(rows, last_s);
    put_real(rows, end_time);
    put_real(rows, run->elapsed_s);
    put_integer(rows, run->processes);
    put_integer(rows, input->incomplete);
    put_integer(rows, run->short_totals);
    put_integer(rows, run->short_events);
    put_integer(rows, input->events.stored);
    put_integer(rows, run->form);
    put_integer(rows, run->merged);
    put_integer(rows, run->complete_copy);
    put_integer(rows, run->exact_start);
    put_cell(rows, CELL_BITS, (int64_t)run->origin);
    put_cell(rows, CELL_BITS, (int64_t)run->content);
    put_cell(rows, CELL_BITS, (int64_t)run->snapshot_of);
    put_integer(rows, input->records);
    put_io(digest, rows);
    free(program);
}
