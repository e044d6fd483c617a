/*
 * Resources and resource requests, which share one form. A request differs in having a range of
 * cpus, no GPU ids, and conditions for labels.
 *
 * Amounts are whole numbers of units: bytes for a size, thousandths for anything else.
 */
#ifndef FAIRSHARE_RESOURCES_H
#define FAIRSHARE_RESOURCES_H

#include "common/json.h"
#include "common/memory.h"
#include "common/value.h"

#define MILLI 1000
#define MEBIBYTE (INT64CONST(1) << 20)

/* In one value: further resources, and labels. */
#define MAX_RESOURCE_NAMES 1000

#define GPU_TYPE_PREFIX "gpu:"

typedef enum CoreResource
{
	RESOURCE_CPU,
	RESOURCE_MEMORY,
	RESOURCE_SCRATCH,
	RESOURCE_GPU, /* all of them, typed or not, listed or not */
	CORE_RESOURCES,
} CoreResource;

extern const char *const core_resource_names[CORE_RESOURCES];

typedef struct NamedAmount
{
	const char *name;
	int64 amount;
} NamedAmount;

/* All zeroes is nothing. An unpacked value borrows from the stored one, so never push onto it. */
typedef struct Resources
{
	int64 core[CORE_RESOURCES];
	int64 cpu_max;				 /* a request's; 0 in resources */
	VECTOR(int32) gpu_ids;		 /* ascending; none if the GPUs are only counted */
	VECTOR(NamedAmount) named;	 /* by name */
	const char *version;		 /* or NULL */
	VECTOR(const char *) labels; /* in byte order; in a request, each is a condition like a|!b */
} Resources;

extern const ValueType resources_type;
extern const ValueType resource_request_type;

/* Equal values pack to equal bytes. */
extern void *resources_pack(const Resources *value, const ValueType *type);
extern void resources_unpack(const void *stored, Resources *value);
extern int resources_compare(const void *stored, const void *other);

/* From the bytes after a stored value's length: its core amounts, if it has no others. */
extern bool resources_are_plain(Span stored, int64 *core);

/* What a canonical name stands for. The first gives CORE_RESOURCES for a further resource. */
extern CoreResource resource_core(const char *name);
extern bool resource_is_size(const char *name);
extern bool resource_is_gpu_type(const char *name);
extern bool resource_is_compared(const char *name);		/* all but billing, energy and node */
extern bool resource_is_cluster_wide(const char *name); /* no node has it: a licence, say */

/* What its amounts count, for a sentence: GPUs, say. Sizes are then in GiB. */
extern const char *resource_noun(const char *name);

/* An amount by canonical name, 0 if absent; and the same in bytes or whole units. */
extern int64 resources_get(const Resources *value, const char *name);
extern double resource_in_units(const char *name, int64 amount);

/* The place of a further resource, which is added with amount 0 and a copy of its name if absent. */
extern NamedAmount *resources_enter(Resources *value, const char *name);

/* The same for any resource. */
extern int64 *resources_place(Resources *value, const char *name);

extern int64 resources_typed_gpus(const Resources *value);
extern int64 resources_untyped_gpus(const Resources *value);
extern bool resources_have_label(const Resources *value, Span label);
extern void resources_sort_gpu_ids(Resources *value);

/* Text and JSON (read.c, read_json.c, print.c). The type says which of the two forms is meant. */
extern const char *resource_canonical_name(Span name);

/*
 * A name of digits alone is refused, since it is one of slurmdbd's ids. But stored values may have
 * one, so it is printed and read in brackets: [1]=8.
 */
extern bool resource_is_id(Span name);
extern const char *resource_printed_name(const char *name);

extern Resources resources_parse(Span text, const ValueType *type);
extern void resources_print(StringInfo out, const Resources *value);
extern Span resources_text(const Resources *value);
extern void resources_print_json(StringInfo out, const Resources *value);

/* What a suffix means, or 0: as a power of 1024, and in the units of a resource. */
extern int64 resource_multiple(Span suffix);
extern int64 resource_unit(const char *name, Span suffix);

/* The one way to make a value from outside: feed a reader its parts, then finish. */
typedef struct ResourceReader
{
	const ValueType *type;
	Resources value;
	bool given[CORE_RESOURCES];
	bool labels_given;
} ResourceReader;

extern void resource_read_part(ResourceReader *reader, Span name, Span text);
extern void resource_read_number(ResourceReader *reader, CoreResource core, double number);
extern void resource_read_cpu_max(ResourceReader *reader, double number);
extern void resource_read_label(ResourceReader *reader, Span label);
extern void resource_read_json(ResourceReader *reader, const JsonNode *object);
extern const Resources *resource_read_finish(ResourceReader *reader);

#endif
