/* The sizes: calls and bytes by access size, per layer. */
#include "cmd/plot/making.h"

static bool has_calls(const struct store_sizes *sizes)
{
    bool any = false;
    for (int bin = 0; bin < PARSE_SIZE_BINS; bin++)
        any |= sizes->calls[PARSE_READ][bin] || sizes->calls[PARSE_WRITE][bin];
    return any;
}

static void add_layer(struct figure *figure, struct render_panel panels[2], int layer,
                      const struct store_sizes *sizes)
{
    const char *name = parse_layer_names[layer];
    panels[0] = (struct render_panel){
        .title = figure_text(figure, "%s: calls", name), .unit = RENDER_COUNT, .series_count = 2};
    panels[1] = (struct render_panel){
        .title = figure_text(figure, "%s: bytes", name), .unit = RENDER_BYTES, .series_count = 2};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        const char *key = op == PARSE_READ ? "read" : "write";
        const double *bytes = scaled_counts(figure, sizes->bytes[op], PARSE_SIZE_BINS, 1);
        panels[0].series[op] = (struct render_series){
            key, (enum render_ink)op, scaled_counts(figure, sizes->calls[op], PARSE_SIZE_BINS, 1),
            NULL};
        panels[1].series[op] = (struct render_series){key, (enum render_ink)op, bytes,
                                                      sizes->estimated ? bytes : NULL};
    }
    for (int bin = 0; bin < PARSE_SIZE_BINS; bin++) {
        number_text(figure, name);
        number(figure, bin ? parse_size_bounds[bin - 1] + 1 : 0);
        number(figure, bin + 1 < PARSE_SIZE_BINS ? parse_size_bounds[bin] : PARSE_NONE);
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            number(figure, sizes->calls[op][bin]);
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            number(figure, sizes->bytes[op][bin]);
        number(figure, sizes->estimated);
    }
}

bool make_sizes(struct figure *figure)
{
    struct plot_job *job = figure->job;
    struct plot_window window;
    struct store_sizes sizes[PARSE_LAYERS];
    struct render_panel *panels = figure_array(figure, (size_t)2 * PARSE_LAYERS, sizeof *panels);
    if (!panels || !require_files(figure) || !choose_window(figure, 1, &window) ||
        !plot_sizes(job, &window, sizes))
        return false;
    numbers_begin(
        figure, "layer, min_bytes, max_bytes, reads, writes, read_bytes, written_bytes, estimated");
    size_t count = 0;
    bool estimated = false;
    const char *unsized = NULL;
    for (int layer = PARSE_LAYERS - 1; layer >= 0; layer--) {
        if (job->layer != PLOT_COUNTED && job->layer != layer)
            continue;
        if (has_calls(&sizes[layer])) {
            add_layer(figure, &panels[count], layer, &sizes[layer]);
            count += 2;
            estimated |= sizes[layer].estimated;
        } else if (job->bytes[layer][PARSE_READ] || job->bytes[layer][PARSE_WRITE]) {
            unsized = unsized ? figure_text(figure, "%s or %s", unsized, parse_layer_names[layer])
                              : parse_layer_names[layer];
        }
    }
    if (!count && window.zoomed)
        return refuse(figure,
                      "sizes within a stretch come from traced calls, and it has none there. "
                      "Leave out --from and --to, or " TRACE_ADVICE);
    if (!count)
        return unsized ? refuse(figure, "its logs have no access sizes for %s; strace records them",
                                unsized)
                       : refuse(figure, "no file was read or written");

    figure->picture.kind = RENDER_SIZES;
    figure->picture.sizes = (struct render_sizes){
        "Size of a call", PARSE_SIZE_BINS,
        scaled_counts(figure, parse_size_bounds, PARSE_SIZE_BINS - 1, 1), panels, count};
    caption(figure, "access sizes", window.zoomed ? NULL : job->bytes[job->layer], &window);
    note_incomplete(figure);
    note(figure, "Source: %s. A bin includes its upper edge.%s",
         window.zoomed || !job->logs[0].darshan ? "traced calls" : "Darshan's counters",
         estimated ? " Bytes per bin are estimated from its calls and the commonest sizes." : "");
    if (unsized)
        note(figure, "The logs have no sizes for %s%s.", unsized,
             window.zoomed ? " in this stretch" : "");
    note_hidden_files(figure);
    return true;
}
