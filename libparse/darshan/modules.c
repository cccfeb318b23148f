#include "libparse/parse.h"

size_t parse_module_count(void)
{
    return 0;
}

const struct parse_module *parse_module(size_t index)
{
    (void)index;
    return NULL;
}
