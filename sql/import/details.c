/* Records that become rows as they are. */
#include "sql/import/digest.h"

#include <string.h>

void digest_heatmap(struct digest *digest, const struct parse_heatmap *heatmap)
{
    int64_t first_bin = digest->tables[TABLE_HEAT_BIN].next_id;
    int32_t name = name_number(digest, heatmap->name);
    struct rows *rows = digest_row(digest, TABLE_HEAT, 8);
    if (!rows)
        return;
    put_integer(rows, heatmap->layer);
    put_owned(rows, heatmap->process);
    put_real(rows, heatmap->width_s);
    put_integer(rows, (int64_t)heatmap->bins);
    put_owned(rows, first_bin);
    put_named(rows, CELL_NAME, name);
    put_cell(rows, CELL_BITS, (int64_t)heatmap->record_id);

    int64_t sums[2] = {0, 0};
    for (size_t bin = 0; bin < heatmap->bins; bin++) {
        if (!heatmap->bytes[PARSE_READ][bin] && !heatmap->bytes[PARSE_WRITE][bin])
            continue;
        if (!(rows = digest_row_at(digest, TABLE_HEAT_BIN, 3, first_bin + (int64_t)bin)))
            return;
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
            put_integer(rows, heatmap->bytes[op][bin]);
            if (heatmap->bytes[op][bin] > 0)
                add_count(&sums[op], heatmap->bytes[op][bin]);
        }
    }
    digest->tables[TABLE_HEAT_BIN].next_id += (int64_t)heatmap->bins;
    processes_note_heat(digest, heatmap->process, heatmap->layer, sums);
}

void digest_stripes(struct digest *digest, const struct parse_stripes *stripes)
{
    int32_t name = name_number(digest, stripes->name);
    struct rows *rows;
    for (size_t i = 0; i < stripes->count && (rows = digest_row(digest, TABLE_STRIPE, 8)); i++) {
        put_named(rows, CELL_NAME, name);
        put_integer(rows, stripes->extent_start);
        put_integer(rows, stripes->extent_end);
        put_integer(rows, stripes->stripe_bytes);
        put_integer(rows, (int64_t)stripes->count);
        put_integer(rows, (int64_t)i);
        put_integer(rows, stripes->targets[i]);
    }
}

void digest_message(struct digest *digest, const struct parse_message *message)
{
    struct rows *rows = digest_row(digest, TABLE_MESSAGE, 5);
    if (!rows)
        return;
    put_integer(rows, message->sender);
    put_integer(rows, message->receiver);
    put_integer(rows, message->messages);
    put_integer(rows, message->bytes);
}

void digest_function(struct digest *digest, const struct parse_function *function)
{
    struct rows *rows = digest_row(digest, TABLE_FUNCTION_TIME, 7);
    if (!rows)
        return;
    put_owned(rows, function->process);
    put_text(rows, function->name);
    put_text(rows, function->category);
    put_integer(rows, function->calls);
    put_real(rows, function->total_s);
    put_real(rows, function->self_s);
}

void digest_counters(struct digest *digest, const struct parse_counters *counters)
{
    if (!digest->settings->keep_counters)
        return;
    const struct parse_module *module = parse_module(counters->module);
    int32_t name = name_number(digest, counters->name);
    struct rows *rows =
        digest_row(digest, TABLE_FIRST_RAW + counters->module, 5 + module->counter_count);
    if (!rows)
        return;
    put_cell(rows, CELL_OWNER, 0);
    put_named(rows, CELL_NAME, name);
    put_integer(rows, counters->rank);
    put_cell(rows, CELL_BITS, (int64_t)counters->record_id);
    /* Integers, which are most, are cells as they stand, and their columns keep their type. */
    size_t first = rows->column, start = rows->cell_count, count = module->counter_count;
    memcpy(&rows->cells[start], counters->values, count * sizeof *rows->cells);
    for (size_t i = 0; i < count; i++) {
        enum parse_counter_type type = module->counters[i].type;
        if (type == PARSE_INTEGER && start != first)
            continue;
        union parse_cell value = counters->values[i];
        rows->column = first + i;
        rows->cell_count = start + i;
        if (type == PARSE_REAL)
            put_real(rows, value.real);
        else if (type == PARSE_TEXT)
            put_text(rows, value.text);
        else
            put_cell(rows, type == PARSE_UNSIGNED ? CELL_BITS : CELL_INTEGER, value.integer);
    }
    rows->cell_count = start + count;
}

void digest_warning(struct digest *digest, const struct parse_warning *warning)
{
    struct digest_input *input = &digest->input;
    if (warning->severity == PARSE_DAMAGE && !input->damage)
        digest_require(digest, (input->damage = strdup(warning->message)) != NULL);
    input->incomplete |= warning->severity != PARSE_DOUBT;
    struct rows *rows = digest_row(digest, TABLE_WARNING, 5);
    if (!rows)
        return;
    put_integer(rows, warning->severity);
    put_text(rows, warning->code);
    put_text(rows, warning->message);
    put_text(rows, warning->advice);
}
