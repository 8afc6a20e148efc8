/* SPDX-License-Identifier: MIT */
#include "tool/model/ledger.h"

enum {
	MISS_STEPS = 64
};

void ledger_deinit(struct ledger *ledger)
{
	vector_deinit(&ledger->accounts);
	vector_deinit(&ledger->points);
	hash_map_deinit(&ledger->accounts_by_site);
}

/* Rounded up, so that few accounts serve all sizes and no error is too small. */
float ledger_miss_of(float weight)
{
	return (float) ((uint32_t) ((1 - 1 / weight) * (MISS_STEPS - 0.01F)) + 1) / MISS_STEPS;
}

static uint64_t account_key(const struct account *account)
{
	return hash_pair_key(account->site, account->weight) ^
	       hash_number((uint32_t) (account->miss * MISS_STEPS));
}

static uint32_t add_account(struct ledger *ledger, struct account account)
{
	account.is_plain = account.weight == 1 && account.miss <= 0 && !ledger->max_points &&
			   !ledger->observer;
	vector_push(&ledger->accounts, account);
	return ledger->accounts.count;
}

uint32_t ledger_new_account(struct ledger *ledger, uint32_t site)
{
	return add_account(ledger, (struct account){ .site = site, .weight = 1 });
}

uint32_t ledger_weighted_account(struct ledger *ledger, uint32_t site, uint32_t weight, float miss)
{
	const struct account wanted = { .site = site, .weight = weight, .miss = miss };
	uint32_t *number;

	for (; ledger->indexed < ledger->accounts.count; ledger->indexed++)
		*hash_map_slot(&ledger->accounts_by_site,
			       account_key(&ledger->accounts.items[ledger->indexed])) =
			ledger->indexed + 1;
	number = hash_map_slot(&ledger->accounts_by_site, account_key(&wanted));
	if (!*number)
		*number = ledger->indexed = add_account(ledger, wanted);
	return *number;
}

uint32_t ledger_account(struct ledger *ledger, uint32_t site)
{
	return ledger_weighted_account(ledger, site, 1, 0);
}

static void add_point(struct ledger *ledger, struct ledger_point point)
{
	struct ledger_point *last =
		ledger->points.count ? &ledger->points.items[ledger->points.count - 1] : NULL;

	if (!last || point.time - last->time >= ledger->point_width) {
		vector_push(&ledger->points, point);
		return;
	}
	if (point.highest > last->highest)
		last->highest = point.highest;
	last->last = point.last;
}

static void widen_points(struct ledger *ledger)
{
	size_t count = ledger->points.count;

	ledger->point_width = ledger->point_width * 2 + 1;
	ledger->points.count = 0;
	for (size_t i = 0; i < count; i++)
		add_point(ledger, ledger->points.items[i]);
}

static void keep_point(struct ledger *ledger, int64_t time)
{
	add_point(ledger, (struct ledger_point){ time, ledger->live, ledger->live });
	while (ledger->points.count > ledger->max_points)
		widen_points(ledger);
}

void ledger_change(struct ledger *ledger, uint32_t number, struct holding change, int64_t time)
{
	struct account *account;

	if (!number)
		return;
	account = &ledger->accounts.items[number - 1];
	if (account->miss > 0) {
		account->variance_at_peak = ledger_variance_at_peak(ledger, account);
		account->variance +=
			(double) change.blocks * sample_variance(change.bytes, account->miss);
	}
	change.blocks *= account->weight;
	ledger_move(ledger, account, change);
	ledger_raise_peaks(ledger, account, time);
	if (ledger->max_points)
		keep_point(ledger, time);
	if (ledger->observer)
		ledger->observer->change(ledger->observer->data, account->site, change);
}
