/* The messages: bytes sent from each rank to each other. */
#include "cmd/plot/making.h"

#define MOST_BANDS 128

static void list_numbers(struct figure *figure, const struct plot_messages *messages)
{
    numbers_begin(figure, "sender, receiver, ranks, messages, bytes");
    for (size_t cell = 0; figure->numbers && cell < messages->side * messages->side; cell++) {
        if (!messages->messages[cell] && !messages->bytes[cell])
            continue;
        number(figure, (int64_t)(cell / messages->side) * messages->band);
        number(figure, (int64_t)(cell % messages->side) * messages->band);
        number(figure, messages->band);
        number(figure, messages->messages[cell]);
        number(figure, messages->bytes[cell]);
    }
}

static void lay_out(struct figure *figure, const struct plot_messages *messages)
{
    size_t side = messages->side;
    double *sent = figure_array(figure, side, sizeof *sent);
    double *received = figure_array(figure, side, sizeof *received);
    double bytes = 0, end = (double)side * (double)messages->band;
    int64_t count = 0;
    for (size_t cell = 0; sent && received && cell < side * side; cell++) {
        sent[cell / side] += (double)messages->bytes[cell];
        received[cell % side] += (double)messages->bytes[cell];
        bytes += (double)messages->bytes[cell];
        add_count(&count, messages->messages[cell]);
    }
    figure->picture.kind = RENDER_HEATMAP;
    figure->picture.heatmap = (struct render_heatmap){
        .grid = {side, side, {scaled_counts(figure, messages->bytes, side * side, 1)}, NULL},
        .x = {"Receiving rank", RENDER_INDEX, 0, end},
        .y = {"Sending rank", RENDER_INDEX, 0, end},
        .scale_title = "Bytes sent",
        .row_totals = {sent},
        .column_totals = {received},
        .row_total_title = "Sent",
        .column_total_title = "Received",
        .column_unit = RENDER_BYTES,
    };
    caption(figure, "MPI messages", NULL, NULL);
    figure->picture.subtitle = figure_text(figure, "%s · %s%s, %s", figure->picture.subtitle,
                                           figure->job->incomplete ? "at least " : "",
                                           counted(figure, count, "message", "messages"),
                                           quantity(figure, bytes, RENDER_BYTES));
    note_incomplete(figure);
    note(figure, "Source: traced point-to-point messages; collectives are not among them.");
    if (messages->band > 1)
        note(figure, "A row or column adds up %s.", counted(figure, messages->band, "", "ranks"));
}

bool make_messages(struct figure *figure)
{
    struct plot_messages messages;
    bool ok = plot_messages(figure->job, MOST_BANDS, &messages);
    if (ok && !messages.ranks)
        ok = refuse(figure, "its logs have no MPI messages. Trace the next run with Score-P "
                            "(SCOREP_ENABLE_TRACING=1) or VampirTrace");
    if (ok && (figure->request->has_from || figure->request->has_to))
        ok = refuse(figure, "messages are stored as totals, so --from and --to do not apply");
    if (ok) {
        lay_out(figure, &messages);
        list_numbers(figure, &messages);
    }
    plot_messages_free(&messages);
    return ok;
}
