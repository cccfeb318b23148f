/* Access sizes per layer. */
#include "sql/plot/parts.h"

#include <string.h>

static void take_call(void *context, const struct call *call)
{
    struct store_sizes *sizes = (struct store_sizes *)context + call->layer;
    if (!call->starts_within || call->bytes < 0 ||
        (call->op != PARSE_READ && call->op != PARSE_WRITE))
        return;
    int bin = 0;
    while (call->bytes > parse_size_bounds[bin])
        bin++;
    add_count(&sizes->calls[call->op][bin], 1);
    add_count(&sizes->bytes[call->op][bin], call->bytes);
}

struct counting {
    struct plot_job *job;
    struct store_sizes *sizes;
};

static void take_record(void *context, sqlite3_value **values)
{
    const struct counting *counting = context;
    struct file_io row;
    if (!take_file_io(counting->job, values, &row) || !file_shown(counting->job, row.file))
        return;
    const void *blob = sqlite3_value_blob(values[FILE_IO_REST]);
    store_add_sizes(&counting->sizes[row.layer], blob,
                    (size_t)sqlite3_value_bytes(values[FILE_IO_REST]),
                    STORE_COUNTS_READS | STORE_COUNTS_WRITES);
}

bool plot_sizes(struct plot_job *job, const struct plot_window *window,
                struct store_sizes sizes[PARSE_LAYERS])
{
    memset(sizes, 0, PARSE_LAYERS * sizeof *sizes);
    for (size_t i = 0; i < job->log_count; i++)
        if (window->zoomed)
            scan_calls(job, &job->logs[i], window, take_call, sizes);
        else
            scan_file_io(job, &job->logs[i], FILE_IO_WITH("sizes"), take_record,
                         &(struct counting){job, sizes});
    return store_ok(job->store);
}
