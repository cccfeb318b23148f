#ifndef IOLOG_SUM_H
#define IOLOG_SUM_H

#include <sqlite3.h>

/* Gives the connection a sum() that cannot overflow. Returns SQLite's code. */
int sum_install(sqlite3 *db);

#endif
