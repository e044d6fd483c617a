/*
 * The answers are found bit by bit, from the highest, as in a wavelet matrix. Each round moves the
 * numbers in which the bit is clear before the others, and keeps their order. A range then falls into
 * two ranges, and its query goes on in the one that holds its rank. So a round takes one step for each
 * number and one for each query, however long the ranges are.
 */
#include "sim/nodes/order_statistics.h"

/* `clear` becomes, for each position, how many numbers before it lack the bit. */
static void
split_by_bit(int64 *numbers, int count, int64 bit, int *clear, int64 *spare)
{
	for (int i = 0; i < count; i++)
	{
		int64 number = numbers[i];

		/* Writing to both places saves a branch that cannot be predicted. */
		numbers[clear[i]] = spare[i - clear[i]] = number;
		clear[i + 1] = clear[i] + ((number & bit) == 0);
	}
	memcpy(numbers + clear[count], spare, (count - clear[count]) * sizeof(int64));
}

static void
narrow_query(RankQuery *query, int64 bit, const int *clear, int all_clear)
{
	int smaller = clear[query->to] - clear[query->from];

	if (query->rank < smaller)
	{
		query->from = clear[query->from];
		query->to = clear[query->to];
		return;
	}
	*query->answer |= bit;
	query->rank -= smaller;
	query->from += all_clear - clear[query->from];
	query->to += all_clear - clear[query->to];
}

void
answer_rank_queries(int64 *numbers, int count, RankQueries *queries)
{
	int *clear = new_array(int, count + 1);
	int64 *spare = new_array(int64, count);
	int64 bits_in_use = 0;

	for (int i = 0; i < count; i++)
		bits_in_use |= numbers[i];
	for (int i = 0; i < queries->count; i++)
		*queries->items[i].answer = 0;
	for (int64 bit = INT64CONST(1) << 62; bit > 0; bit /= 2)
	{
		CHECK_FOR_INTERRUPTS();
		if ((bits_in_use & bit) == 0)
			continue;
		split_by_bit(numbers, count, bit, clear, spare);
		for (int i = 0; i < queries->count; i++)
			narrow_query(&queries->items[i], bit, clear, clear[count]);
	}
	pfree(clear);
	pfree(spare);
}
