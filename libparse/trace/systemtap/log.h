/* The state that the three kinds of SystemTap output share. */
#ifndef IOLOG_SYSTEMTAP_LOG_H
#define IOLOG_SYSTEMTAP_LOG_H

#include "libparse/trace/names.h"
#include "libparse/trace/tally.h"

#define US_PER_S 1e6

enum stap_script {
    SCRIPT_VFS,
    SCRIPT_IOTIME,
    SCRIPT_IOLOG,
    SCRIPTS,
};

/* One record of any script. */
struct stap_record {
    enum parse_op op;
    enum parse_layer layer;
    bool collective;
    struct span path, host, program;
    int64_t start_us, duration_us, pid, thread, rank, offset;
    int64_t result; /* bytes, or -errno; unknown if the size is */

    /* Of iotime.stp, whose `op` is PARSE_CLOSE for bytes and PARSE_OTHER_OP for their time. */
    int64_t bytes[2];
};

struct stap_log {
    struct tally tally;
    struct lines lines;
    struct trace_place place;
    struct text scratch, command;
    struct parse_index accesses; /* iotime.stp's sums */
    bool prefixed;               /* lines begin with "N: " */
    bool started, many_programs, many_jobs, has_full_paths, shares_time;
    int64_t zero_us, records[SCRIPTS];
    int64_t scripts_begun, scripts_ended;
    int64_t transport_failures, skipped_probes, unsized;
    char first_error[200];

    /* Lines come in runs from one process. */
    struct {
        int64_t remote, pid, rank;
        char host[sizeof(struct trace_place)];
        int32_t number;
    } last_process;
};

/* False unless the line is one of that script's. */
bool scan_vfs_record(struct span line, struct stap_record *record);
bool scan_iolog_record(struct span line, struct stap_record *record);
bool scan_iotime_record(struct span line, struct stap_record *record);

void iotime_add(struct stap_log *log, const struct stap_record *record, int32_t name,
                int32_t process, double time_s);
void iotime_send(struct stap_log *log);

#endif
