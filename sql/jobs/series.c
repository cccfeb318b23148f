/* A job's series. The same samples in a second format add nothing, so of the series of one task the
 * fullest is shown, and the others only where it does not reach. */
#include "sql/jobs/group.h"

#include <stdlib.h>
#include <string.h>

#define APART_S 0.5 /* sample times are whole seconds */

struct series {
    int64_t id, samples, precision;
    size_t place;
    int32_t subject, step; /* numbers of step, host, task and family; and of step alone */
    double first_time, last_time, shift_s;
};

static int32_t number_for(struct store *store, struct parse_index *index, const char *text)
{
    int32_t number = text ? parse_index_add(index, text, strlen(text)) : -1;
    if (number < 0)
        store_out_of_memory(store);
    return number;
}

static void load_series(struct store *store, struct series *series, struct parse_index *subjects,
                        struct parse_index *timed_steps)
{
    sqlite3_stmt *row = store_query(store,
                                    "SELECT samples, precision, first_time, last_time, quote(step),"
                                    " quote(step) || quote(host) || quote(task) || ' ' || family"
                                    " FROM series WHERE id = ?",
                                    "i", series->id);
    if (!store_step(store, row))
        return;
    series->samples = store_integer(row, 0);
    series->precision = store_integer(row, 1);
    series->first_time = store_real(row, 2) + series->shift_s;
    series->last_time = store_real(row, 3) + series->shift_s;
    series->step = number_for(store, timed_steps, store_text(row, 4));
    series->subject = number_for(store, subjects, store_text(row, 5));
    if (series->step >= 0)
        *(bool *)parse_index_value(timed_steps, series->step) |= !isnan(series->first_time);
    sqlite3_reset(row);
}

static int compare_series(const void *left, const void *right)
{
    const struct series *a = left, *b = right;
    int order = COMPARE(a->subject, b->subject);
    order = order ? order : COMPARE(b->samples, a->samples);
    order = order ? order : COMPARE(b->precision, a->precision);
    return order ? order : COMPARE(a->place, b->place);
}

static void put_series(struct derived *derived, int64_t *id, const struct series *series,
                       double from_time, double to_time)
{
    struct rows *rows = derived_row(derived, DERIVED_JOB_SERIES, 5, (*id)++);
    if (!rows)
        return;
    put_integer(rows, series->id);
    put_real(rows, from_time - series->shift_s);
    put_real(rows, to_time - series->shift_s);
    put_real(rows, series->shift_s);
}

static void choose(struct derived *derived, int64_t id, const struct series *all, size_t count,
                   const struct parse_index *timed_steps)
{
    double first_time = NAN, last_time = NAN; /* that the subject's series so far cover */
    for (const struct series *series = all; series < all + count; series++) {
        if (series > all && series->subject != series[-1].subject)
            first_time = last_time = NAN;
        if (isnan(series->first_time)) {
            if (!*(bool *)parse_index_value(timed_steps, series->step))
                put_series(derived, &id, series, NAN, NAN);
            continue;
        }
        if (isnan(first_time))
            put_series(derived, &id, series, NAN, NAN);
        if (series->first_time < first_time)
            put_series(derived, &id, series, NAN, first_time - APART_S);
        if (series->last_time > last_time)
            put_series(derived, &id, series, last_time + APART_S, NAN);
        first_time = fmin(first_time, series->first_time);
        last_time = fmax(last_time, series->last_time);
    }
}

void job_choose_series(struct derived *derived, const struct job *job)
{
    struct parse_index subjects = {0}, timed_steps = {.value_size = sizeof(bool)};
    struct series *all = NULL;
    size_t count = 0, capacity = 0;
    for (size_t i = 0; i < job->claim_count && store_ok(derived->store); i++) {
        const struct claim *claim = &job->claims[i];
        if (claim->type != CLAIM_SERIES)
            continue;
        if (!parse_reserve(&all, &capacity, count + 1, sizeof *all)) {
            store_out_of_memory(derived->store);
            break;
        }
        all[count] = (struct series){.id = claim->id, .place = i, .shift_s = claim->shift_s};
        load_series(derived->store, &all[count++], &subjects, &timed_steps);
    }
    if (count && store_ok(derived->store)) {
        qsort(all, count, sizeof *all, compare_series);
        choose(derived, STORE_FIRST_ID(job->key), all, count, &timed_steps);
    }
    free(all);
    parse_index_clear(&subjects);
    parse_index_clear(&timed_steps);
}
