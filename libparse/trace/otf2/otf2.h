/* The part of the OTF2 reader that needs libotf2. */
#ifndef IOLOG_OTF2_H
#define IOLOG_OTF2_H

#include "libparse/reader.h"

void otf2_read_archive(const struct source *source, struct reading *reading);

#endif
