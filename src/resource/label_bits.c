#include "resource/label_bits.h"

#include "common/name_table.h"

#define OWN_BITS 64

typedef struct Label
{
	int nodes;
	uint64 own_bit; /* or 0 */
} Label;

struct LabelBits
{
	NameTable labels; /* the payload is a Label */
	uint64 *lacked;	  /* by shape */
};

static Label *
enter_label(LabelBits *bits, const char *name)
{
	return name_payload(&bits->labels, name_table_enter(&bits->labels, span_of(name)));
}

static int
commonest_first(const void *left, const void *right, void *unused)
{
	return three_way((*(Label *const *) right)->nodes, (*(Label *const *) left)->nodes);
}

static void
give_own_bits(LabelBits *bits)
{
	int count = bits->labels.entries.count;
	Label **sorted = new_array(Label *, count);

	for (int i = 0; i < count; i++)
		sorted[i] = name_payload(&bits->labels, bits->labels.entries.items[i]);
	qsort_interruptible(sorted, count, sizeof(Label *), commonest_first, NULL);
	for (int i = 0; i < Min(count, OWN_BITS); i++)
		sorted[i]->own_bit = UINT64CONST(1) << i;
	pfree(sorted);
}

LabelBits *
label_bits_new(const Pool *pool)
{
	LabelBits *bits = palloc(sizeof(LabelBits));

	name_table_init(&bits->labels, sizeof(Label));
	for (int i = 0; i < pool->shape_count; i++)
	{
		const PoolShape *shape = &pool->shapes[i];

		CHECK_FOR_INTERRUPTS();
		for (int label = 0; label < shape->available.labels.count; label++)
			enter_label(bits, shape->available.labels.items[label])->nodes += shape->copies;
	}
	give_own_bits(bits);

	bits->lacked = new_array(uint64, pool->shape_count);
	for (int i = 0; i < pool->shape_count; i++)
	{
		const Resources *available = &pool->shapes[i].available;
		uint64 had = 0;

		CHECK_FOR_INTERRUPTS();
		for (int label = 0; label < available->labels.count; label++)
			had |= enter_label(bits, available->labels.items[label])->own_bit;
		bits->lacked[i] = ~had;
	}
	return bits;
}

uint64
label_bits_lacked(const LabelBits *bits, int shape)
{
	return bits->lacked[shape];
}

/* Returns false if the bits cannot rule out any node. */
static bool
read_condition(const LabelBits *bits, const char *condition, Either *either)
{
	for (Span rest = span_of(condition); rest.data;)
	{
		Span name = span_split(&rest, '|');
		bool negated = span_skip(&name, "!");
		const NameEntry *entry = name_table_find(&bits->labels, name);
		const Label *label = entry ? name_payload(&bits->labels, entry) : NULL;

		CHECK_FOR_INTERRUPTS();
		if (negated && (label == NULL || label->own_bit == 0))
			return false;
		if (negated)
			either->lacks |= label->own_bit;
		else if (entry)
			either->traits |= reach_trait(entry->name);
	}
	return true;
}

Eithers
label_bits_conditions(const LabelBits *bits, const Resources *request)
{
	Eithers conditions = {0};

	for (int i = 0; i < request->labels.count; i++)
	{
		Either either = {0};

		if (read_condition(bits, request->labels.items[i], &either))
			*vector_push(conditions) = either;
	}
	return conditions;
}
