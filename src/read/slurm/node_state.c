#include "read/slurm/node_state.h"

/* Not responding, in maintenance, a reboot pending or issued, and powering down. */
#define CLOSING_SIGNS "*$@^%"

/* Powered off, powering up, to be powered off, and planned for a later job. */
#define OTHER_SIGNS "~#!-"

#define SHORTEST_WORD 3

/* A word may be cut anywhere, and then means the first that begins so. A node that sleeps is woken. */
static const struct
{
	const char *word;
	StateMeaning meaning;
} words[] = {
	{"IDLE", NODE_IDLE},
	{"MIXED", NODE_MIXED},
	{"ALLOCATED", NODE_FULL},
	{"COMPLETING", NODE_COMPLETING},

	{"BLOCKED", NODE_CLOSED},
	{"BOOT", NODE_CLOSED},
	{"DOWN", NODE_CLOSED},
	{"DRAINED", NODE_CLOSED},
	{"DRAINING", NODE_CLOSED},
	{"DRNG", NODE_CLOSED},
	{"ERROR", NODE_CLOSED},
	{"FAILING", NODE_CLOSED},
	{"FAILG", NODE_CLOSED},
	{"FUTURE", NODE_CLOSED},
	{"FUTR", NODE_CLOSED},
	{"INVALID_REG", NODE_CLOSED},
	{"MAINTENANCE", NODE_CLOSED},
	{"NOT_RESPONDING", NODE_CLOSED},
	{"NO_RESPOND", NODE_CLOSED},
	{"NPC", NODE_CLOSED},
	{"PERFCTRS", NODE_CLOSED},
	{"REBOOT_REQUESTED", NODE_CLOSED},
	{"REBOOT_ISSUED", NODE_CLOSED},
	{"RESERVED", NODE_CLOSED},
	{"RESV", NODE_CLOSED},
	{"UNKNOWN", NODE_CLOSED},

	{"POWER_DOWN", NODE_OTHER},
	{"POWERED_DOWN", NODE_IDLE},
	{"POWERING_DOWN", NODE_CLOSED},
	{"POWER_DRAIN", NODE_CLOSED},
	{"POWERING_UP", NODE_OTHER},
	{"POWER_UP", NODE_OTHER},
	{"POW_DN", NODE_IDLE},
	{"POW_UP", NODE_OTHER},

	{"PLANNED", NODE_IDLE},
	{"PLND", NODE_IDLE},
	{"CLOUD", NODE_OTHER},
	{"DYNAMIC_FUTURE", NODE_OTHER},
	{"DYNAMIC_NORM", NODE_OTHER},
	{"EXTERNAL", NODE_OTHER},
	{"REBOOT_CANCELED", NODE_OTHER},
};

static bool
is_among(char sign, const char *signs)
{
	return sign != '\0' && strchr(signs, sign) != NULL;
}

static uint32
word_meaning(Span word)
{
	for (size_t i = 0; i < lengthof(words) && word.length >= SHORTEST_WORD; i++)
		if ((size_t) word.length <= strlen(words[i].word) &&
			pg_strncasecmp(word.data, words[i].word, word.length) == 0)
			return words[i].meaning;
	return word.length > 0 ? NODE_STRANGE : 0;
}

/* Take the next word off a state, and the sign after it. At the end that is a plus. */
static Span
take_state_word(Span *rest, char *sign)
{
	Span word = {rest->data, 0};

	CHECK_FOR_INTERRUPTS();
	while (word.length < rest->length &&
		   !is_among(word.data[word.length], "+," CLOSING_SIGNS OTHER_SIGNS))
		word.length++;

	int taken = Min(word.length + 1, rest->length);

	*sign = (char) (taken > word.length ? word.data[word.length] : '+');
	*rest = (Span){rest->data + taken, rest->length - taken};
	return word;
}

uint32
node_state(Span text)
{
	uint32 state = 0;
	char sign;

	while (text.length > 0)
	{
		state |= word_meaning(take_state_word(&text, &sign));
		if (is_among(sign, CLOSING_SIGNS))
			state |= NODE_CLOSED;
	}

	/* PLANNED and POWERED_DOWN stand for idle only where they stand alone. */
	return state & (NODE_MIXED | NODE_FULL) ? state & ~NODE_IDLE : state;
}

bool
node_is_only_reserved(Span state)
{
	bool is_reserved = false;

	while (state.length > 0)
	{
		char sign;
		Span word = take_state_word(&state, &sign), rest = word;
		bool reserves = span_skip(&rest, "MAINT") || span_skip(&rest, "RES");

		if ((!reserves && word_meaning(word) == NODE_CLOSED) ||
			(sign != '$' && is_among(sign, CLOSING_SIGNS)))
			return false;
		is_reserved |= reserves || sign == '$';
	}
	return is_reserved;
}

/* How other words begin. One that ends in a blank is whole. */
static const char *const closed_stems[] = {"down",
										   "drain",
										   "drng",
										   "fail",
										   "maint",
										   "off",
										   "disabled",
										   "schedulingdisabled",
										   "unavail",
										   "not ",
										   "notready",
										   "noready",
										   "notrespond",
										   "norespond",
										   "notavail",
										   "noavail",
										   "inval",
										   "boot",
										   "reboot",
										   "error",
										   "closedadm",
										   "closedlim",
										   "closedlock",
										   "closedwind",
										   "poweroff",
										   "poweredoff",
										   "poweringdown",
										   "powerdrain",
										   "reserved",
										   "resv",
										   "futr",
										   "futur",
										   "unk",
										   "block",
										   "inactive",
										   "nonactive",
										   "nonavail",
										   "outage",
										   "outofservice",
										   "outoforder",
										   "dead ",
										   "broken",
										   "fault",
										   "defect",
										   "repair ",
										   "repairing",
										   "stopped",
										   "shutdown",
										   "unreach",
										   "cordon",
										   NULL};

static const char *const open_stems[] = {
	"idle",	 "mix",	  "alloc",		"comp ",	  "compl",		"plan",		   "plnd",
	"powup", "powdn", "powerup",	"powerdown",  "poweredup",	"powereddown", "poweringup",
	"up ",	 "ready", "free",		"avail",	  "online",		"active",	   "ok ",
	"busy",	 "job",	  "closedfull", "closedbusy", "closedexcl", NULL};

static const char *const retired_stems[] = {"retired", "decom", "removed", NULL};

static bool
is_in_word(char sign)
{
	return is_letter(sign) || is_digit(sign) || sign == '_';
}

/* One sign may stand between any two of its letters, as in "not ready" and closed_Adm. */
static bool
begins_with_stem(Span text, const char *stem)
{
	int at = 0;

	for (; *stem != '\0' && *stem != ' '; stem++, at++)
	{
		if (at > 0 && at < text.length && !is_letter(text.data[at]))
			at++;
		if (at == text.length || ascii_lower(text.data[at]) != *stem)
			return false;
	}
	return *stem == '\0' || at == text.length || !is_in_word(text.data[at]);
}

static bool
has_word(Span text, const char *const *stems)
{
	for (int at = 0; at < text.length; at++)
	{
		CHECK_FOR_INTERRUPTS();
		for (int i = 0; stems[i] && (at == 0 || !is_in_word(text.data[at - 1])); i++)
			if (begins_with_stem((Span){text.data + at, text.length - at}, stems[i]))
				return true;
	}
	return false;
}

bool
node_is_retired(Span state)
{
	return has_word(state, retired_stems);
}

NodeService
node_service(Span state)
{
	uint32 meaning = node_state(span_trim(state));

	if ((meaning & NODE_STRANGE) && node_is_retired(state))
		return OUT_OF_SERVICE;
	if ((meaning & NODE_CLOSED) || ((meaning & NODE_STRANGE) && has_word(state, closed_stems)))
		return OUT_OF_SERVICE;
	return !(meaning & NODE_STRANGE) || has_word(state, open_stems) ? IN_SERVICE : SERVICE_UNKNOWN;
}
