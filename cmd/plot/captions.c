/* What a figure says in words: whose job it is, where the numbers come from, and what they lack. */
#include "cmd/plot/making.h"

#include "cmd/common/subject.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *counted(struct figure *figure, int64_t count, const char *one, const char *many)
{
    return figure_text(figure, "%s %s", human_count(count).text, count == 1 ? one : many);
}

static const char *joined(struct figure *figure, const char *list, const char *between,
                          const char *item)
{
    return !item || !*item ? list : figure_text(figure, "%s%s%s", list, *list ? between : "", item);
}

/* Takes over text that is to be freed, or NULL. */
static const char *taken(struct figure *figure, char *text)
{
    const char *copy = figure_text(figure, "%s", text ? text : "");
    free(text);
    return copy;
}

const char *layer_title(struct figure *figure, int layer)
{
    if (layer != PLOT_COUNTED)
        return parse_layer_names[layer];
    const char *title = "";
    for (layer = 0; layer < PARSE_LAYERS; layer++)
        if (figure->job->counted_layers >> layer & 1)
            title = joined(figure, title, " + ", parse_layer_names[layer]);
    return *title ? title : "Files";
}

bool require_files(struct figure *figure)
{
    const struct plot_job *job = figure->job;
    int layer = job->layer;
    if (!job->log_count)
        return refuse(figure,
                      "it has no Darshan log or trace. Import one, or next time " DARSHAN_ADVICE);
    if (!job->has_files)
        return refuse(figure, "its logs record no file I/O");
    if (job->bytes[layer][PARSE_READ] || job->bytes[layer][PARSE_WRITE])
        return true;
    if (layer != PLOT_COUNTED)
        return refuse(figure, "no selected file was read or written through %s",
                      parse_layer_names[layer]);
    return !job->selection->glob ||
           refuse(figure, "no file that --include and --exclude leave was read or written");
}

static const char *moved(struct figure *figure, const int64_t bytes[2])
{
    const char *text = "";
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        if (bytes[op])
            text = joined(figure, text, " and ",
                          figure_text(figure, "%s %s", human_bytes((double)bytes[op]).text,
                                      op == PARSE_READ ? "read" : "written"));
    return text;
}

static const char *shown_bytes(struct figure *figure, const int64_t bytes[2],
                               const struct plot_window *window)
{
    const struct plot_job *job = figure->job;
    if (!bytes || (!bytes[PARSE_READ] && !bytes[PARSE_WRITE]))
        return "";
    int layer = job->layer;
    return figure_text(
        figure, "%s%s%s%s%s%s", job->incomplete ? "at least " : "", moved(figure, bytes),
        layer == PLOT_COUNTED ? "" : " through ",
        layer == PLOT_COUNTED ? "" : parse_layer_names[layer],
        job->selection->glob || figure->request->kind == FIGURE_OFFSETS ? " in these files" : "",
        window && window->zoomed ? ", in this stretch" : "");
}

/* A job with no id goes by its program or its first log: a store's key would tell a reader nothing.
 */
static const char *job_title(struct figure *figure)
{
    const struct plot_job *job = figure->job;
    const char *title = taken(figure, selection_title(job->selection));
    if (!strchr(title, '@') || strchr(title, '@') > strchrnul(title, '(') || !job->log_count)
        return figure_text(figure, "%c%s", toupper(*title), title + (*title != 0));
    sqlite3_stmt *row = store_query(job->store,
                                    "SELECT coalesce(j.name, j.program, i.path), coalesce(j.name, "
                                    "j.program) ISNULL FROM job j, input "
                                    "i WHERE j.id = ?1 AND i.id = ?2",
                                    "ii", job->logs[0].job, job->logs[0].id);
    while (store_step(job->store, row)) {
        const char *name = store_text(row, 0), *slash = strrchr(name, '/');
        title = figure_text(figure, "%s", slash && slash[1] ? slash + 1 : name);
        if (sqlite3_column_int(row, 1) && job->log_count > 1)
            title = figure_text(figure, "%s and %zu more", title, job->log_count - 1);
    }
    return title;
}

void caption(struct figure *figure, const char *what, const int64_t bytes[2],
             const struct plot_window *window)
{
    struct store *store = figure->job->store;
    figure->picture.title = figure_text(figure, "%s: %s", job_title(figure), what);
    sqlite3_stmt *row = selection_query(
        figure->job->selection,
        "SELECT max(user), strftime('%Y-%m-%d %H:%M', min(start_time), 'unixepoch', 'localtime'),"
        "       CAST(total(processes) AS INTEGER),"
        "       CASE count(*) WHEN 1 THEN elapsed_s ELSE max(end_time) - min(start_time) END "
        "FROM job j WHERE {jobs}",
        NULL);
    while (store_step(store, row)) {
        const char *facts = joined(figure, "", "", store_text(row, 0));
        facts = joined(figure, facts, " · ", store_text(row, 1));
        if (store_integer(row, 2) > 0)
            facts = joined(figure, facts, " · ",
                           counted(figure, store_integer(row, 2), "process", "processes"));
        if (store_real(row, 3) > 0)
            facts = joined(figure, facts, " · ", human_duration(store_real(row, 3)).text);
        figure->picture.subtitle = joined(figure, facts, " · ", shown_bytes(figure, bytes, window));
    }
    if (window && window->zoomed && figure->request->kind >= FIGURE_SIZES)
        figure->picture.title =
            figure_text(figure, "%s, from %.9g s to %.9g s", figure->picture.title, window->from_s,
                        fmin(window->to_s, figure->job->to_s));
}

static void add_note(struct figure *figure, const char *text, bool warning)
{
    if (*text && figure->picture.note_count < FIGURE_MAX_NOTES)
        figure->notes[figure->picture.note_count++] = (struct render_note){text, warning};
}

void note(struct figure *figure, const char *format, ...)
{
    char text[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_note(figure, figure_text(figure, "%s", text), false);
}

void note_incomplete(struct figure *figure)
{
    add_note(figure, taken(figure, selection_incomplete_line(figure->job->selection)), true);
}

static const char *source_name(struct figure *figure, const struct plot_sources *sources,
                               enum plot_source source)
{
    bool darshan = true;
    for (size_t i = 0; i < figure->job->log_count; i++)
        darshan &= figure->job->logs[i].darshan;
    switch (source) {
    case PLOT_EVENTS:
        return darshan ? "calls traced by DXT" : "traced calls";
    case PLOT_HEAT:
        return figure_text(figure, "Darshan's heatmap in bins of %s",
                           quantity(figure, sources->heat_width_s, RENDER_SECONDS));
    case PLOT_SPANS:
        return sources->short_trace ? "estimated where the trace stops short"
                                    : "estimated from each file's first and last access";
    default:
        return "estimated by spreading bytes with no times over the run";
    }
}

void note_sources(struct figure *figure, const struct plot_sources *sources,
                  const char *other_source, const char *remark)
{
    double total = 0;
    const char *list = "";
    for (int source = 0; source < PLOT_SOURCES; source++)
        total += (double)sources->bytes[source];
    for (int source = 0; source < PLOT_SOURCES; source++) {
        if (!sources->bytes[source])
            continue;
        double percent = 100 * (double)sources->bytes[source] / total;
        const char *share = percent > 99  ? ""
                            : percent < 1 ? " (under 1%)"
                                          : figure_text(figure, " (%.0f%%)", percent);
        const char *item = figure_text(figure, "%s%s", source_name(figure, sources, source), share);
        list = percent > 50 ? joined(figure, item, "; ", list) : joined(figure, list, "; ", item);
    }
    list = joined(figure, list, "; ", other_source);
    bool untraced = (double)sources->bytes[PLOT_SPANS] > total / 2 && !sources->short_trace &&
                    figure->job->logs[0].darshan;
    if (*list)
        note(figure, "Source: %s.%s%s", list, remark,
             untraced ? " DXT_ENABLE_IO_TRACE=1 would time every call." : "");
}

void note_clock(struct figure *figure)
{
    const struct plot_job *job = figure->job;
    if (!job->unclocked_logs || !has_clock(figure))
        return;
    if (job->log_count == 1)
        note(figure, "The log has no wall clock, so it starts at 0.");
    else
        note(figure, "%s no wall clock: each starts at 0, so they may not line up.",
             counted(figure, (int64_t)job->unclocked_logs, "log has", "logs have"));
}

void note_hidden_files(struct figure *figure)
{
    const struct plot_job *job = figure->job;
    if (job->only_other_kinds)
        note(figure,
             "The logs show no data file being read or written. These are software and streams.");
    else
        add_note(figure, taken(figure, selection_rest_line(job->selection)), false);
}

void note_blank(struct figure *figure, const struct plot_window *window)
{
    refuse(figure, window->zoomed ? "no bytes were read or written in this stretch"
                                  : "files were opened, but no bytes were read or written; --cost "
                                    "shows the time that took");
    note(figure, "Blank: %s.", figure->reason);
}
