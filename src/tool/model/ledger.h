/* SPDX-License-Identifier: MIT */
/*
 * A ledger has an account for each call site, which says how much of one resource the site holds:
 * now, and when the total was highest. The ledger also keeps the total over time, in a bounded
 * number of points.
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
	uint32_t weight; /* how many real blocks each recorded block stands for */
	float miss;	 /* the probability that sampling would miss such a block */
	/* The blocks were not sampled and the ledger has no observer, so the fast paths apply. */
	bool is_plain;
	struct holding now;
	struct holding at_peak;		   /* read it through ledger_at_peak */
	int64_t own_peak;		   /* the most bytes that the account has held */
	int64_t peak_at_change;		   /* the ledger's peak at the account's last change */
	double variance, variance_at_peak; /* of the bytes, from sampling */
	/*
	 * What the account held at the end of the selected time, once the profile has passed that
	 * end.
	 */
	struct holding at_end;
	double variance_at_end;
};

struct ledger_point {
	int64_t time; /* of the first change that this point covers */
	int64_t highest, last;
};

struct ledger_observer {
	void (*change)(void *data, uint32_t site, struct holding change);
	void *data;
};

struct ledger {
	/* The owner sets these two members, and zeroes the others. */
	size_t max_points;
	const struct ledger_observer *observer; /* or NULL */
	VECTOR(struct account) accounts;
	struct hash_map accounts_by_site;
	/* How many of the accounts are in accounts_by_site, which is filled on demand. */
	size_t indexed;
	int64_t live, peak, peak_time;
	VECTOR(struct ledger_point) points;
	int64_t point_width;
};

void ledger_deinit(struct ledger *ledger);

/* Returns the probability that sampling would miss a block of this weight. */
float ledger_miss_of(float weight);

/* Returns the number, from 1, of the site's account. It creates the account if necessary. */
uint32_t ledger_account(struct ledger *ledger, uint32_t site);

/* A faster ledger_account, for a site that is known to have no account yet. */
uint32_t ledger_new_account(struct ledger *ledger, uint32_t site);

/* Like ledger_account, for the site's sampled blocks of this weight. */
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

/*
 * Returns the variance that one sample adds to a sum. amount is what the sample adds to the sum
 * itself.
 */
static inline double sample_variance(int64_t amount, float miss)
{
	return (double) amount * (double) amount * miss;
}

/* Changes an account. Account 0 stands for blocks that were not selected, and is ignored. */
void ledger_change(struct ledger *ledger, uint32_t number, struct holding change, int64_t time);

/* This and ledger_raise_peaks are the parts of ledger_change that a plain account needs. */
static ALWAYS_INLINE void ledger_move(struct ledger *ledger, struct account *account,
				      struct holding change)
{
	/*
	 * A new peak updates no account. Instead, each account notes its share of the peak just
	 * before it next changes.
	 */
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

/* This and ledger_remove_block are faster forms of ledger_change, for a single block. */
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
