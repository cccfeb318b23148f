/* The cost: read, write, metadata and other time, of the slowest process and the mean. */
#include "cmd/plot/making.h"

static struct render_cost_bar bar_of(struct figure *figure, const char *layer, bool slowest,
                                     const struct plot_cost *cost)
{
    const struct plot_time *time = slowest ? &cost->slowest : &cost->mean;
    const double *parts_s = time->wait.parts_s;
    double other_s = time->run_s - wait_s(&time->wait);
    struct render_cost_bar bar = {
        .group = slowest ? layer : NULL,
        .name = cost->processes == 1 ? "1 process"
                : slowest            ? "slowest"
                                     : figure_text(figure, "mean of %s",
                                                   quantity(figure, (double)cost->processes, RENDER_COUNT)),
        .read_s = parts_s[READ_TIME],
        .write_s = parts_s[WRITE_TIME],
        .meta_s = parts_s[META_TIME],
        .other_s = other_s < 0 ? 0 : other_s,
        .estimated = slowest && cost->estimated,
    };
    number_text(figure, layer);
    number_text(figure, slowest ? "slowest" : "mean");
    for (int part = 0; part < TIME_PARTS; part++)
        number_real(figure, parts_s[part]);
    number_real(figure, bar.other_s);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        number(figure, time->wait.bytes[op]);
    number(figure, bar.estimated);
    return bar;
}

bool make_cost(struct figure *figure)
{
    struct plot_job *job = figure->job;
    struct plot_window window;
    struct plot_cost costs[PARSE_LAYERS + 1];
    struct render_cost_bar *bars =
        figure_array(figure, (size_t)2 * (PARSE_LAYERS + 1), sizeof *bars);
    if (!bars || !require_files(figure) || !choose_window(figure, 1, &window) ||
        !plot_cost(job, &window, costs))
        return false;
    int layers = 0, wanted = job->layer;
    for (int layer = 0; layer < PARSE_LAYERS; layer++)
        layers += costs[layer].processes > 0;

    numbers_begin(
        figure,
        "layer, process, read_s, write_s, meta_s, other_s, read_bytes, written_bytes, estimated");
    size_t count = 0;
    bool estimated = false, overrun = false;
    for (int layer = PLOT_COUNTED; layer >= 0; layer--) {
        const struct plot_cost *cost = &costs[layer];
        if (!cost->processes || (wanted != PLOT_COUNTED && wanted != layer) ||
            (layer == PLOT_COUNTED && layers < 2))
            continue;
        const char *name = layer == PLOT_COUNTED ? "All I/O" : parse_layer_names[layer];
        bars[count++] = bar_of(figure, name, true, cost);
        overrun |= bars[count - 1].other_s == 0;
        estimated |= cost->estimated;
        if (cost->processes > 1)
            bars[count++] = bar_of(figure, name, false, cost);
    }
    if (!count && window.zoomed)
        return refuse(figure,
                      "time within a stretch comes from traced calls, and it has none there. "
                      "Leave out --from and --to, or " TRACE_ADVICE);
    if (!count)
        return refuse(figure, "its logs do not say how long calls on the selected files took. "
                              "Darshan records that, and so does strace -T");

    figure->picture.kind = RENDER_COST;
    figure->picture.cost = (struct render_cost){bars, count};
    caption(figure, "time spent in I/O", window.zoomed ? NULL : job->bytes[wanted], &window);
    note_incomplete(figure);
    note(figure, "Source: %s.%s%s",
         window.zoomed || !job->logs[0].darshan ? "traced calls" : "Darshan's counters",
         window.zoomed && job->logs[0].darshan ? " DXT has no metadata calls." : "",
         estimated ? " A shared file gives its slowest rank's time, split as for all its ranks."
                   : "");
    if (costs[PLOT_COUNTED].processes && wanted == PLOT_COUNTED && layers > 1)
        note(figure, "All I/O is what the program waited: each file's time in the highest layer "
                     "that saw it.");
    if (overrun)
        note(figure,
             "Threads, or files whose slowest ranks differ, can add up to more than the run.");
    if (job->log_count > 1)
        note(figure, "Each process is set against its own run, which may be shorter than the job.");
    note_hidden_files(figure);
    return true;
}
