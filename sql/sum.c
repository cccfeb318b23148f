/* SQL's sum(), except that a sum too large for an integer becomes a real instead of an error, as it
 * does with +. Otherwise one log with absurd counts would fail every list that includes it. */
#include "sql/sum.h"

#include <stddef.h>
#include <stdint.h>

/* Integers are added in halves, which takes billions of absurd rows to overflow. */
struct sum {
    int64_t high, low;
    double real;
    int64_t values, reals;
};

#define HALF (INT64_C(1) << 32)

static void change(sqlite3_context *context, sqlite3_value *value, int sign)
{
    int type = sqlite3_value_type(value);
    struct sum *sum = type == SQLITE_NULL ? NULL : sqlite3_aggregate_context(context, sizeof *sum);
    if (!sum)
        return;
    sum->values += sign;
    if (type == SQLITE_INTEGER ||
        (type == SQLITE_TEXT && sqlite3_value_numeric_type(value) == SQLITE_INTEGER)) {
        int64_t integer = sqlite3_value_int64(value);
        sum->low += sign * (integer & (HALF - 1));
        sum->high += sign * (integer >> 32) + (sum->low >> 32);
        sum->low &= HALF - 1;
    } else {
        sum->real += sign * sqlite3_value_double(value);
        sum->reals += sign;
    }
}

static void add(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    change(context, values[0], 1);
}

static void take_away(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    change(context, values[0], -1);
}

static void give(sqlite3_context *context)
{
    const struct sum *sum = sqlite3_aggregate_context(context, 0);
    int64_t whole;
    if (!sum || !sum->values)
        return;
    if (sum->reals || __builtin_mul_overflow(sum->high, HALF, &whole) ||
        __builtin_add_overflow(whole, sum->low, &whole))
        sqlite3_result_double(context, sum->real + (double)sum->high * HALF + (double)sum->low);
    else
        sqlite3_result_int64(context, whole);
}

int sum_install(sqlite3 *db)
{
    return sqlite3_create_window_function(db, "sum", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                          add, give, give, take_away, NULL);
}
