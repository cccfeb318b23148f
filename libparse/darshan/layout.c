/* An old version is described by the stretches of the newest layout that it has. */
#include "libparse/darshan/layout.h"

#define MAGIC 6567223
#define UUID_BYTES 16

/* clang-format off */
#define WORDS(first, last) {STORED_WORDS, first, ((last) - (first) + 1) * WORD_BYTES}
#define WORD(cell) WORDS(cell, cell)
#define CODED(encoding, cell) {STORED_##encoding, cell, WORD_BYTES}
#define UNUSED(bytes) {STORED_UNUSED, 0, bytes}
#define CHARS(cell, bytes) {STORED_CHARS, cell, bytes}
#define UUIDS(P) {STORED_UUID, P##_POOL_UUID, UUID_BYTES}, {STORED_UUID, P##_CONTAINER_UUID, UUID_BYTES}
/* From `first` to the end, before opens had an end and closes a start. */
#define WITH_OLD_STAMPS(P, first) \
    WORDS(first, P##_F_WRITE_START_TIMESTAMP), \
    WORDS(P##_F_READ_END_TIMESTAMP, P##_F_VARIANCE_RANK_BYTES)
#define OLD_PNETCDF_OPENS WORD(PNETCDF_FILE_OPENS), CODED(ADDEND, PNETCDF_FILE_OPENS)
#define DXT_HEADER UNUSED(8), CHARS(DXT_HOSTNAME, 64), WORDS(DXT_WRITE_COUNT, DXT_READ_COUNT)
#define RECORD(kind, first, last, ...) {ROW_##kind, first, last, false, {__VA_ARGS__}}

static const struct layout layouts[] = {
    RECORD(POSIX, 4, 4, WORDS(POSIX_OPENS, POSIX_F_VARIANCE_RANK_BYTES)),
    RECORD(POSIX, 3, 3, WORD(POSIX_OPENS), WORDS(POSIX_READS, POSIX_FDSYNCS),
           WORDS(POSIX_MODE, POSIX_F_VARIANCE_RANK_BYTES)),
    RECORD(POSIX, 2, 2, WORD(POSIX_OPENS), WORDS(POSIX_READS, POSIX_FDSYNCS),
           WITH_OLD_STAMPS(POSIX, POSIX_MODE)),
    RECORD(POSIX, 1, 1, WORD(POSIX_OPENS), WORDS(POSIX_READS, POSIX_MMAPS),
           WORDS(POSIX_FOPENS, POSIX_FSEEKS), WORDS(POSIX_FSYNCS, POSIX_FDSYNCS),
           WITH_OLD_STAMPS(POSIX, POSIX_MODE)),
    RECORD(STDIO, 2, 2, WORDS(STDIO_OPENS, STDIO_F_VARIANCE_RANK_BYTES)),
    RECORD(STDIO, 1, 1, WORD(STDIO_OPENS), WORDS(STDIO_READS, STDIO_F_VARIANCE_RANK_BYTES)),
    RECORD(MPIIO, 3, 3, WORDS(MPIIO_INDEP_OPENS, MPIIO_F_VARIANCE_RANK_BYTES)),
    RECORD(MPIIO, 1, 2, WITH_OLD_STAMPS(MPIIO, MPIIO_INDEP_OPENS)),
    RECORD(H5F, 3, 3, WORDS(H5F_OPENS, H5F_F_META_TIME)),
    RECORD(H5F, 2, 2, WORD(H5F_OPENS),
           WORDS(H5F_F_OPEN_START_TIMESTAMP, H5F_F_CLOSE_END_TIMESTAMP)),
    RECORD(H5F, 1, 1, WORD(H5F_OPENS), WORD(H5F_F_OPEN_START_TIMESTAMP),
           WORD(H5F_F_CLOSE_END_TIMESTAMP)),
    RECORD(H5D, 2, 2, WORDS(H5D_FILE_REC_ID, H5D_F_VARIANCE_RANK_BYTES)),
    RECORD(H5D, 1, 1, WORDS(H5D_OPENS, H5D_F_VARIANCE_RANK_BYTES)),
    RECORD(PNETCDF_FILE, 3, 3, WORDS(PNETCDF_FILE_CREATES, PNETCDF_FILE_F_WAIT_TIME)),
    RECORD(PNETCDF_FILE, 2, 2, OLD_PNETCDF_OPENS,
           WORDS(PNETCDF_FILE_F_OPEN_START_TIMESTAMP, PNETCDF_FILE_F_CLOSE_START_TIMESTAMP),
           WORDS(PNETCDF_FILE_F_OPEN_END_TIMESTAMP, PNETCDF_FILE_F_CLOSE_END_TIMESTAMP)),
    RECORD(PNETCDF_FILE, 1, 1, OLD_PNETCDF_OPENS, WORD(PNETCDF_FILE_F_OPEN_START_TIMESTAMP),
           WORD(PNETCDF_FILE_F_CLOSE_END_TIMESTAMP)),
    RECORD(PNETCDF_VAR, 1, 1, WORDS(PNETCDF_VAR_FILE_REC_ID, PNETCDF_VAR_F_VARIANCE_RANK_BYTES)),
    RECORD(DFS, 1, 1, WORDS(DFS_OPENS, DFS_F_SLOWEST_RANK_TIME), UUIDS(DFS)),
    RECORD(DAOS, 1, 1, WORDS(DAOS_OBJ_OPENS, DAOS_F_SLOWEST_RANK_TIME), UUIDS(DAOS),
           WORDS(DAOS_OID_HI, DAOS_OID_LO)),
    RECORD(BGQ, 2, 2, WORDS(BGQ_CSJOBID, BGQ_F_TIMESTAMP)),
    RECORD(BGQ, 1, 1, UNUSED(8), WORDS(BGQ_CSJOBID, BGQ_F_TIMESTAMP)),
    RECORD(MDHIM, 1, 1, WORDS(MDHIM_PUTS, MDHIM_F_GET_MAX_DURATION)),
    RECORD(LUSTRE, 2, 2, WORDS(LUSTRE_NUM_COMPONENTS, LUSTRE_NUM_STRIPES)),
    {ROW_LUSTRE, 2, 2, true, {
           WORDS(LUSTRE_COMP_STRIPE_SIZE, LUSTRE_COMP_STRIPE_COUNT),
           CODED(PATTERN, LUSTRE_COMP_STRIPE_PATTERN), CODED(FLAGS, LUSTRE_COMP_FLAGS),
           WORDS(LUSTRE_COMP_EXT_START, LUSTRE_COMP_MIRROR_ID), CHARS(LUSTRE_COMP_POOL_NAME, 16)}},
    RECORD(LUSTRE, 1, 1, WORDS(LUSTRE_OSTS, LUSTRE_STRIPE_OFFSET),
           WORDS(LUSTRE_COMP_STRIPE_SIZE, LUSTRE_COMP_STRIPE_COUNT)),
    RECORD(DXT_POSIX, 1, 2, DXT_HEADER),
    RECORD(DXT_MPIIO, 1, 3, DXT_HEADER),
    RECORD(APMPI, 1, 1, WORDS(MPI_SEND_CALL_COUNT, MPI_TOTAL_COMM_SYNC_TIME),
           CHARS(MPI_PROCESSOR_NAME, 128)),
    RECORD(APMPI_HEADER, 1, 1, UNUSED(8), {STORED_U32, APMPI_SYNC_FLAG, 4}, UNUSED(4),
           WORDS(MPI_TOTAL_COMM_TIME_VARIANCE, MPI_TOTAL_COMM_SYNC_TIME_VARIANCE)),
    RECORD(APXC, 1, 1, WORDS(APXC_GROUP, APXC_CELLS - 1)),
    RECORD(APXC_HEADER, 1, 1, UNUSED(8), WORDS(APXC_BLADES, APXC_GROUPS),
           CODED(MEMORY_MODE, APXC_MEMORY_MODE), CODED(CLUSTER_MODE, APXC_CLUSTER_MODE),
           WORD(APXC_APPLICATION_ID)),
    RECORD(CP, 2, 2, UNUSED(16), WORDS(CP_INDEP_OPENS, CP_F_VARIANCE_RANK_BYTES)),
};
/* clang-format on */

const struct layout *layout_find(enum row_kind kind, uint32_t version, bool component)
{
    for (const struct layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++)
        if (layout->kind == kind && layout->component == component &&
            version >= layout->first_version && version <= layout->last_version)
            return layout;
    return NULL;
}

size_t layout_bytes(const struct layout *layout)
{
    size_t bytes = 0;
    for (const struct stretch *stretch = layout->stretches; stretch->bytes; stretch++)
        bytes += stretch->bytes;
    return bytes;
}

static void decode_uuid(const uint8_t *data, struct row *row, size_t cell)
{
    static const uint8_t unset[UUID_BYTES];
    char text[2 * UUID_BYTES + 4], *at = text;
    for (int i = 0; i < UUID_BYTES; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10)
            *at++ = '-';
        *at++ = "0123456789abcdef"[data[i] >> 4];
        *at++ = "0123456789abcdef"[data[i] & 15];
    }
    row_set_text(row, cell, text, memcmp(data, unset, UUID_BYTES) ? sizeof text : 0);
}

static void decode_flags(int64_t flags, struct row *row, size_t cell)
{
    static const char *const names[] = {"stale",    "prefrd",  "prefwr",    "offline",
                                        "init",     "nosync",  "extension", "parity",
                                        "compress", "partial", "nocompr",   "neg"};
    char text[128] = ",0", *end = text;
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (flags >> bit & 1)
            end = stpcpy(stpcpy(end, ","), names[bit]);
    row_set_text(row, cell, text + 1, flags == -1 ? 0 : sizeof text - 1);
}

static void decode_coded(const struct stretch *stretch, uint64_t code, union parse_cell *cell)
{
    static const char *const patterns[] = {
        [0] = "raid0", [2] = "mdt", [4] = "raid0,overstriped", [8] = "foreign"};
    static const char *const memory[] = {"MM_UNKNOWN", "MM_FLAT", "MM_EQUAL", "MM_SPLIT",
                                         "MM_CACHE"};
    static const char *const cluster[] = {"CM_UNKNOWN", "CM_ALL2ALL", "CM_QUAD",
                                          "CM_HEMI",    "CM_SNC4",    "CM_SNC2"};
    const uint32_t nodes_disagree = 1U << 31;
    uint32_t mode = (uint32_t)code & ~nodes_disagree;
    if (stretch->encoding == STORED_PATTERN) {
        cell->text = code < COUNT_OF(patterns) ? patterns[code] : NULL;
        return;
    }
    if (stretch->encoding == STORED_MEMORY_MODE)
        cell->text = mode < COUNT_OF(memory) ? memory[mode] : NULL;
    else
        cell->text = mode < COUNT_OF(cluster) ? cluster[mode] : NULL;
    cell[1].integer = !(code & nodes_disagree);
}

void layout_decode(const struct layout *layout, const uint8_t *data, bool swap, struct row *row)
{
    row->text_size = 0;
    for (const struct stretch *stretch = layout->stretches; stretch->bytes; stretch++) {
        union parse_cell *cell = &row->cells[stretch->cell];
        switch (stretch->encoding) {
        case STORED_WORDS:
            memcpy(cell, data, stretch->bytes);
            for (size_t i = 0; swap && i < stretch->bytes / WORD_BYTES; i++)
                cell[i].integer = stored_i64(data + i * WORD_BYTES, swap);
            break;
        case STORED_ADDEND:
            cell->integer = (int64_t)((uint64_t)cell->integer + stored_u64(data, swap));
            break;
        case STORED_UNUSED:
            break;
        case STORED_U32:
            cell->integer = stored_u32(data, swap);
            break;
        case STORED_CHARS:
            row_set_text(row, stretch->cell, (const char *)data, stretch->bytes);
            break;
        case STORED_UUID:
            decode_uuid(data, row, stretch->cell);
            break;
        case STORED_FLAGS:
            decode_flags(stored_i64(data, swap), row, stretch->cell);
            break;
        default:
            decode_coded(stretch, stored_u64(data, swap), cell);
        }
        data += stretch->bytes;
    }
}

bool has_darshan_magic(const struct source *source, bool *swap)
{
    if (source->head_size < 2 * WORD_BYTES)
        return false;
    const uint8_t *magic = (const uint8_t *)source->head + WORD_BYTES;
    *swap = stored_u64(magic, false) != MAGIC;
    return stored_u64(magic, *swap) == MAGIC;
}
