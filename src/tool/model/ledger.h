/* SPDX-License-Identifier: MIT */
/*
 * How much each call site holds of one resource: now, and when the total was highest. It also keeps
 * the total over time, in a bounded number of points.
 */
#ifndef TOOL_MODEL_LEDGER_H
#define TOOL_MODEL_LEDGER_H

#include <stdbool.h>
#include <sys/param.h>

#include "common/base/compiler.h"
#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"

struct holding {
	int64_t bytes, blocks;
};

struct account {
	uint32_t site;
	uint32_t weight; /* how many blocks each of its own stands for */
	float miss;	 /* the chance that sampling had of passing such a block over */
	bool is_plain;	 /* its blocks were not sampled, and its ledger tells nobody of changes */
	struct holding now;
	struct holding at_peak;		   /* read it through ledger_at_peak */
	int64_t own_peak;		   /* the most bytes that it has held */
	int64_t peak_at_change;		   /* the ledger's peak when now last changed */
	double variance, variance_at_peak; /* of the bytes, from sampling */
	/* Once the profile has passed the end of its selection: what it held then. */
	struct holding at_end;
	double variance_at_end;
};

struct ledger_point {
	int64_t time; /* of the first change that it covers */
	int64_t highest, last;
};

struct ledger_observer {
	void (*change)(void *data, uint32_t site, struct holding change);
	void *data;
};

struct ledger {
	/* Set these two, and zero the rest. */
	size_t max_points;
	const struct ledger_observer *observer; /* or NULL */
	VECTOR(struct account) accounts;
	struct hash_map accounts_by_site;
	size_t indexed; /* how many of the accounts are in that map, which is filled on demand */
	int64_t live, peak, peak_time;
	VECTOR(struct ledger_point) points;
	int64_t point_width;
};

void ledger_deinit(struct ledger *ledger);

/* The chance that a block was not sampled, if its sample stands for more than one. */
float ledger_miss_of(float weight);

/* The number, from 1, of the site's account. */
uint32_t ledger_account(struct ledger *ledger, uint32_t site);

/* Likewise, but sooner, for a site that has none yet. */
uint32_t ledger_new_account(struct ledger *ledger, uint32_t site);

/* Likewise, for the site's blocks that stand for several each. */
uint32_t ledger_weighted_account(struct ledger *ledger, uint32_t site, uint32_t weight, float miss);

static inline struct holding ledger_at_peak(const struct ledger *ledger,
					    const struct account *account)
{
	return account->peak_at_change == ledger->peak ? account->at_peak : account->now;
}

static inline double ledger_variance_at_peak(const struct ledger *ledger,
					     const struct account *account)
{
	return account->peak_at_change == ledger->peak ? account->variance_at_peak
						       : account->variance;
}

/* What one sample adds to the variance of a sum, to which it adds the amount. */
static inline double sample_variance(int64_t amount, float miss)
{
	return (double) amount * (double) amount * miss;
}

/* Account 0 is for what was not selected, and changes nothing. */
void ledger_change(struct ledger *ledger, uint32_t number, struct holding change, int64_t time);

/* These two are the parts of ledger_change that a plain account needs. */
static ALWAYS_INLINE void ledger_move(struct ledger *ledger, struct account *account,
				      struct holding change)
{
	/* A new peak touches no account: each takes its share just before it next changes. */
	if (account->peak_at_change != ledger->peak) {
		account->at_peak = account->now;
		account->peak_at_change = ledger->peak;
	}
	account->now.bytes += change.bytes;
	account->now.blocks += change.blocks;
	ledger->live += change.bytes;
}

static ALWAYS_INLINE void ledger_raise_peaks(struct ledger *ledger, struct account *account,
					     int64_t time)
{
	account->own_peak = MAX(account->own_peak, account->now.bytes);
	if (ledger->live > ledger->peak) {
		ledger->peak = ledger->live;
		ledger->peak_time = time;
	}
}

/* These do what ledger_change would for one block, but sooner. */
static ALWAYS_INLINE void ledger_add_block(struct ledger *ledger, uint32_t number, int64_t size,
					   int64_t time)
{
	if (likely(number && ledger->accounts.items[number - 1].is_plain)) {
		struct account *account = &ledger->accounts.items[number - 1];

		ledger_move(ledger, account, (struct holding){ size, 1 });
		ledger_raise_peaks(ledger, account, time);
	} else {
		ledger_change(ledger, number, (struct holding){ size, 1 }, time);
	}
}

static ALWAYS_INLINE void ledger_remove_block(struct ledger *ledger, uint32_t number, int64_t size,
					      int64_t time)
{
	if (likely(number && ledger->accounts.items[number - 1].is_plain))
		ledger_move(ledger, &ledger->accounts.items[number - 1],
			    (struct holding){ -size, -1 });
	else
		ledger_change(ledger, number, (struct holding){ -size, -1 }, time);
}

#endif
