/* Marks the library as a PostgreSQL module. It has no settings, hooks or shared memory. */
#include "common/compat.h"

PG_MODULE_MAGIC;
