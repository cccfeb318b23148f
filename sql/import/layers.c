/* The two rules for a file that several layers saw: its bytes count once, in the lowest layer, and
 * its time is what the program waited, in the highest. */
#include "sql/import/files.h"

/* POSIX, STDIO and DFS never see the same call, so they add up to one level, the base. Each other
 * layer is a level of its own. */
#define BASE PARSE_DFS
#define BASE_LAYERS ((1U << (BASE + 1)) - 1)

struct level {
    bool present, transfers, is_short;
    int64_t bytes[2];
    double seconds;
};

static int level_of(int layer)
{
    return layer < BASE ? BASE : layer;
}

/* A level that only opened the file did not see its transfers, which went some other way. */
static int lowest_level(const struct level *levels)
{
    int opened = -1;
    for (int level = BASE; level < PARSE_LAYERS; level++) {
        if (levels[level].transfers)
            return level;
        if (levels[level].present && opened < 0)
            opened = level;
    }
    return opened;
}

static int level_for_bytes(const struct level *levels, int lowest, int op)
{
    int chosen = lowest;
    for (int level = lowest + 1; level < PARSE_LAYERS && levels[chosen].is_short; level++)
        if (levels[level].bytes[op] > levels[chosen].bytes[op])
            chosen = level;
    return chosen;
}

/* A level that is short or made no transfer may have missed the waiting; then the larger counts. */
static int level_for_time(const struct level *levels, int lowest)
{
    int chosen = -1;
    for (int level = PARSE_LAYERS - 1; level >= BASE; level--) {
        if (isnan(levels[level].seconds))
            continue;
        if (chosen < 0 || levels[level].seconds > levels[chosen].seconds)
            chosen = level;
        if (levels[level].transfers && !levels[level].is_short)
            break;
    }
    return chosen < 0 ? lowest : chosen;
}

void weigh_layers(const struct parse_totals *totals, size_t count, unsigned short_layers,
                  unsigned counts[PARSE_LAYERS])
{
    struct level levels[PARSE_LAYERS];
    for (int level = BASE; level < PARSE_LAYERS; level++)
        levels[level] = (struct level){
            .seconds = NAN, .is_short = short_layers & (level == BASE ? BASE_LAYERS : 1U << level)};
    for (size_t i = 0; i < count; i++) {
        struct level *level = &levels[level_of((int)totals[i].layer)];
        level->present = true;
        add_time(&level->seconds, totals_time(&totals[i]));
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
            const struct parse_transfer_totals *transfer = &totals[i].transfer[op];
            add_count(&level->bytes[op], transfer->bytes);
            level->transfers |= transfer->calls > 0 || transfer->bytes > 0;
        }
    }
    int lowest = lowest_level(levels);
    int reads = level_for_bytes(levels, lowest, PARSE_READ);
    int writes = level_for_bytes(levels, lowest, PARSE_WRITE);
    int time = level_for_time(levels, lowest);
    for (int layer = 0; layer < PARSE_LAYERS; layer++) {
        int level = level_of(layer);
        counts[layer] = (level == reads ? STORE_COUNTS_READS : 0) |
                        (level == writes ? STORE_COUNTS_WRITES : 0) |
                        (level == time ? STORE_COUNTS_TIME : 0) |
                        (level == lowest ? STORE_COUNTS_OPENS : 0);
    }
}
