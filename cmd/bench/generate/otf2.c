/* Writes FOLDER/big.otf2 and the files beside it: EVENTS I/O calls as Score-P records them, by 16
 * ranks that each go through one of 20,000 files after another.
 * usage: otf2 EVENTS FOLDER */
#include <stdio.h>
#include <stdlib.h>

#ifdef IOLOG_OTF2
#include <otf2/otf2.h>

enum {
    RANKS = 16,
    FILES = 20000,
};

/* The strings. The first four are also the regions. */
enum {
    OPEN,
    CLOSE,
    READ,
    WRITE,
    POSIX,
    NODE,
    EMPTY,
    FIRST_PATH,
};

static uint32_t next_random(uint32_t limit)
{
    static uint64_t seed = 4;
    seed = seed * 16807 % 2147483647;
    return (uint32_t)(seed % limit);
}

static OTF2_TimeStamp later(OTF2_TimeStamp *tick)
{
    return *tick += 1000 + next_random(20000);
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool last)
{
    (void)context, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

/* Gives the number of records written. A file's handle has the file's number. */
static uint64_t write_rank(OTF2_EvtWriter *out, long calls, OTF2_TimeStamp *tick)
{
    while (calls > 0) {
        OTF2_IoHandleRef handle = next_random(FILES);
        bool reads = next_random(3) == 0;
        OTF2_EvtWriter_Enter(out, NULL, later(tick), OPEN);
        OTF2_EvtWriter_IoCreateHandle(out, NULL, later(tick), handle,
                                      OTF2_IO_ACCESS_MODE_READ_WRITE, 0, 0);
        OTF2_EvtWriter_Leave(out, NULL, later(tick), OPEN);
        calls -= 2;
        for (long left = next_random(200); left >= 0 && calls > 0; left--, calls--) {
            uint64_t size = UINT64_C(512) * (1 + next_random(128));
            OTF2_EvtWriter_Enter(out, NULL, later(tick), reads ? READ : WRITE);
            OTF2_EvtWriter_IoOperationBegin(
                out, NULL, later(tick), handle,
                reads ? OTF2_IO_OPERATION_MODE_READ : OTF2_IO_OPERATION_MODE_WRITE, 0, size, 1);
            OTF2_EvtWriter_IoOperationComplete(out, NULL, later(tick), handle, size, 1);
            OTF2_EvtWriter_Leave(out, NULL, later(tick), reads ? READ : WRITE);
        }
        OTF2_EvtWriter_Enter(out, NULL, later(tick), CLOSE);
        OTF2_EvtWriter_IoDestroyHandle(out, NULL, later(tick), handle);
        OTF2_EvtWriter_Leave(out, NULL, later(tick), CLOSE);
    }
    uint64_t records = 0;
    OTF2_EvtWriter_GetNumberOfEvents(out, &records);
    return records;
}

static void write_definitions(OTF2_GlobalDefWriter *out, const uint64_t *records,
                              OTF2_TimeStamp length)
{
    static const char *const strings[] = {"open", "close", "read", "write", "POSIX", "node", ""};
    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000000, 0, length,
                                              UINT64_C(1798874000000000000));
    for (uint32_t i = 0; i < FIRST_PATH; i++)
        OTF2_GlobalDefWriter_WriteString(out, i, strings[i]);
    for (uint32_t i = OPEN; i <= WRITE; i++)
        OTF2_GlobalDefWriter_WriteRegion(out, i, i, i, EMPTY, OTF2_REGION_ROLE_FILE_IO,
                                         OTF2_PARADIGM_NONE, 0, EMPTY, 0, 0);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, NODE, NODE, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        OTF2_GlobalDefWriter_WriteLocationGroup(out, rank, EMPTY, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                0, OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(out, rank, EMPTY, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           records[rank], rank);
    }
    OTF2_GlobalDefWriter_WriteIoParadigm(out, 0, POSIX, POSIX, OTF2_IO_PARADIGM_CLASS_SERIAL,
                                         OTF2_IO_PARADIGM_FLAG_OS, 0, NULL, NULL, NULL);
    for (uint32_t file = 0; file < FILES; file++) {
        char path[64];
        snprintf(path, sizeof path, "/scratch/bench/run/part-%u.dat", file);
        OTF2_GlobalDefWriter_WriteString(out, FIRST_PATH + file, path);
        OTF2_GlobalDefWriter_WriteIoRegularFile(out, file, FIRST_PATH + file, 0);
        OTF2_GlobalDefWriter_WriteIoHandle(out, file, EMPTY, file, 0, 0, OTF2_UNDEFINED_COMM,
                                           OTF2_UNDEFINED_IO_HANDLE);
    }
}

int main(int count, char **arguments)
{
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    if (count != 3) {
        fputs("usage: otf2 EVENTS FOLDER\n", stderr);
        return 2;
    }
    OTF2_Archive *archive = OTF2_Archive_Open(
        arguments[2], "big", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_EVENTS_DEFAULT,
        OTF2_CHUNK_SIZE_DEFINITIONS_DEFAULT, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!archive || OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL) != OTF2_SUCCESS ||
        OTF2_Archive_SetSerialCollectiveCallbacks(archive) != OTF2_SUCCESS ||
        OTF2_Archive_OpenEvtFiles(archive) != OTF2_SUCCESS)
        return 1;
    uint64_t records[RANKS];
    OTF2_TimeStamp length = 0;
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        OTF2_EvtWriter *out = OTF2_Archive_GetEvtWriter(archive, rank);
        OTF2_TimeStamp tick = 0;
        records[rank] = write_rank(out, strtol(arguments[1], NULL, 10) / RANKS, &tick);
        length = tick > length ? tick : length;
        OTF2_Archive_CloseEvtWriter(archive, out);
    }
    OTF2_Archive_CloseEvtFiles(archive);
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), records, length);
    return OTF2_Archive_Close(archive) != OTF2_SUCCESS;
}
#else
int main(void)
{
    fputs("built without libotf2\n", stderr);
    return EXIT_FAILURE;
}
#endif
