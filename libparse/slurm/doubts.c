#include "libparse/slurm/doubts.h"

#include "libparse/text/scan.h"

#include <inttypes.h>
#include <stdio.h>

#define QUOTED_BYTES 80
#define WIDER "Dump with sacct -P or sstat -P, which cut nothing."

static const struct {
    enum parse_severity severity;
    const char *code, *noun, *cause, *advice;
} kinds[DOUBTS] = {
    [DOUBT_VALUE] = {PARSE_DAMAGE, "unreadable-values", "value", "could not be read",
                     "Import the file as Slurm wrote it."},
    [DOUBT_DATE] = {PARSE_DOUBT, "undecided-dates", "date",
                    "left unknown, being incomplete or open to two readings",
                    "Dump with SLURM_TIME_FORMAT=%s, or write dates as 2027-01-02T20:16:27."},
    [DOUBT_CUT_VALUE] = {PARSE_DOUBT, "cut-values", "value",
                         "left unknown, being cut by a column's width", WIDER},
    [DOUBT_CUT_ID] = {PARSE_DAMAGE, "cut-ids", "row",
                      "skipped, the id being cut by its column's width", WIDER},
    [DOUBT_LAST_VALUE] = {PARSE_DOUBT, "cut-last-line", "value",
                          "left unknown, as the file stops there with no line ending",
                          "If the value is whole, add a newline to the end of the file."},
    [DOUBT_MEAN_TASK] = {PARSE_DOUBT, "mean-task", "poll",
                         "with no task count, so the samples show a step's mean task, not its sum",
                         "Add NTasks,TRESUsageInTot,TRESUsageOutTot to sstat's --format."},
    [DOUBT_POLL_TIME] = {PARSE_DOUBT, "undecided-polls", "row",
                         "gave no sample, the poll's date being incomplete or open to two readings",
                         "Print each poll's time with date +%s."},
};

void doubts_add(struct doubts *doubts, enum doubt doubt, int64_t line, const char *name,
                struct span value)
{
    if (doubts->of[doubt].count++)
        return;
    int size = span_size(value) < QUOTED_BYTES ? (int)span_size(value) : QUOTED_BYTES;
    doubts->of[doubt].line = line;
    snprintf(doubts->of[doubt].first, sizeof doubts->of[doubt].first, "%s \"%.*s\"", name, size,
             value.at);
}

void doubts_warn(const struct doubts *doubts, struct lines *lines)
{
    lines_warn_rejected(lines, PARSE_DAMAGE);
    for (int doubt = NO_DOUBT + 1; doubt < DOUBTS; doubt++) {
        int64_t count = doubts->of[doubt].count;
        if (count)
            reading_warn(lines->reading, kinds[doubt].severity, kinds[doubt].code,
                         kinds[doubt].advice, "%" PRId64 " %s%s %s; %s line %" PRId64 ": %s", count,
                         kinds[doubt].noun, count == 1 ? "" : "s", kinds[doubt].cause,
                         count == 1 ? "see" : "the first is on", doubts->of[doubt].line,
                         doubts->of[doubt].first);
    }
}
