/* Marks the library as a PostgreSQL module. It has no settings or shared memory, and needs no preload. */
#include "common/compat.h"

PG_MODULE_MAGIC;
