/*
 * How much each call site holds of one resource: now, and when the total was highest. It also keeps
 * the total over time, in a bounded number of points.
 */
#ifndef TOOL_MODEL_LEDGER_H
#define TOOL_MODEL_LEDGER_H

#include "common/base/compiler.h"
#include "tool/util/hash_map.h"
#include "tool/util/vector.h"

struct holding {
	int64_t bytes, blocks;
};

struct account {
	uint32_t site;
	uint32_t weight; /* how many blocks each of its own stands for */
	float miss;	 /* the chance that sampling had of passing such a block over */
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
	int64_t live, peak, peak_time;
	VECTOR(struct ledger_point) points;
	int64_t point_width;
};

void ledger_deinit(struct ledger *ledger);

/* The chance that a block was not sampled, if its sample stands for more than one. */
float ledger_miss_of(float weight);

/* The number, from 1, of the site's account. */
uint32_t ledger_account(struct ledger *ledger, uint32_t site);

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

/* A part of ledger_change. */
void ledger_keep_point(struct ledger *ledger, int64_t time);

/* Account 0 is for what was not selected, and changes nothing. */
static ALWAYS_INLINE void ledger_change(struct ledger *ledger, uint32_t number,
					struct holding change, int64_t time)
{
	struct account *account;

	if (!number)
		return;
	/* A new peak touches no account: each takes its share just before it next changes. */
	account = &ledger->accounts.items[number - 1];
	if (unlikely(account->miss > 0)) {
		account->variance_at_peak = ledger_variance_at_peak(ledger, account);
		account->variance +=
			(double) change.blocks * sample_variance(change.bytes, account->miss);
	}
	account->at_peak = ledger_at_peak(ledger, account);
	account->peak_at_change = ledger->peak;
	account->now.bytes += change.bytes;
	account->now.blocks += change.blocks * account->weight;
	if (account->now.bytes > account->own_peak)
		account->own_peak = account->now.bytes;
	ledger->live += change.bytes;
	if (ledger->live > ledger->peak) {
		ledger->peak = ledger->live;
		ledger->peak_time = time;
	}
	if (unlikely(ledger->max_points))
		ledger_keep_point(ledger, time);
	if (unlikely(ledger->observer))
		ledger->observer->change(
			ledger->observer->data, account->site,
			(struct holding){ change.bytes, change.blocks * account->weight });
}

#endif
