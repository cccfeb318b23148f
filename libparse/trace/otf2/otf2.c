/* OTF2 2.x and 3.x, as Score-P and EZTrace write it: the anchor NAME.otf2, the definitions in
 * NAME.def, and NAME/LOCATION.evt and .def. This file knows an archive when it sees one; reading it
 * takes libotf2, which is optional. */
#include "libparse/trace/otf2/otf2.h"

#include "libparse/trace/names.h"

#define MAGIC "OTF2"
#define MAGIC_AT 2

static size_t otf2_stem(const char *path)
{
    const char *name = base_name(path);
    struct span stem = span_of(name), digits;
    uint64_t location;
    if (take_suffix(&stem, ".otf2"))
        return (size_t)(stem.end - path);
    bool definitions = take_suffix(&stem, ".def");
    if (!definitions && !take_suffix(&stem, ".evt") && !take_suffix(&stem, ".snap"))
        return 0;
    digits = stem;
    if (scan_unsigned(&digits, &location) && !span_size(digits))
        return name - path > 1 ? (size_t)(name - path - 1) : 0;
    return definitions ? (size_t)(stem.end - path) : 0;
}

static int otf2_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    return source->head_size >= MAGIC_AT + sizeof MAGIC &&
                   memcmp(source->head + MAGIC_AT, MAGIC, sizeof MAGIC) == 0
               ? 100
               : 0;
}

static void otf2_read(const struct source *source, struct reading *reading)
{
#ifdef IOLOG_OTF2
    struct span name = span_of(source->file ? source->file : "");
    if (take_suffix(&name, ".otf2"))
        otf2_read_archive(source, reading);
    else
        reading_fail(reading, PARSE_UNSUPPORTED,
                     "the anchor of an OTF2 archive, which must be named NAME.otf2 and lie beside "
                     "NAME.def and the folder NAME");
#else
    (void)source;
    reading_fail(reading, PARSE_UNSUPPORTED,
                 "an OTF2 archive, and this iolog was built without libotf2; install that "
                 "(libotf2-trace-dev on Debian, otf2 in Spack) and build iolog again");
#endif
}

const struct reader otf2_reader = {
    .name = "otf2",
#ifdef IOLOG_OTF2
    .summary = "Score-P's OTF2: NAME.otf2 and the files beside it",
#else
    .summary = "Score-P's OTF2 (not in this build: it needs libotf2)",
#endif
    .bid = otf2_bid,
    .trace_stem = otf2_stem,
    .read = otf2_read,
};
