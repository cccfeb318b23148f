/* How a reader hands over records, warnings and failure. */
#include "libparse/reader.h"

#include <stdarg.h>
#include <stdio.h>

bool reading_send(struct reading *reading, enum parse_kind kind, const void *record)
{
    if (reading->status != PARSE_OK)
        return false;
    return reading->sink->take(reading->sink->context, kind, record) ||
           reading_fail(reading, PARSE_STOPPED, "stopped");
}

bool reading_fail(struct reading *reading, enum parse_status status, const char *format, ...)
{
    if (reading->status != PARSE_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reading->message, sizeof reading->message, format, arguments);
    va_end(arguments);
    reading->status = status;
    return false;
}

bool reading_out_of_memory(struct reading *reading)
{
    return reading_fail(reading, PARSE_SYSTEM, "out of memory");
}

bool reading_warn(struct reading *reading, enum parse_severity severity, const char *code,
                  const char *advice, const char *format, ...)
{
    char message[sizeof reading->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct parse_warning warning = {severity, code, message, advice};
    return reading_send(reading, PARSE_WARNING, &warning);
}
