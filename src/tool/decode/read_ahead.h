/* A second thread that fills each stream's next batch while the first uses the one before. */
#ifndef TOOL_DECODE_READ_AHEAD_H
#define TOOL_DECODE_READ_AHEAD_H

#include <pthread.h>
#include <sys/queue.h>

#include "tool/decode/stream_cursor.h"

enum batch_state {
	BATCH_NOT_ORDERED,
	BATCH_ORDERED,
	BATCH_BEING_FILLED,
	BATCH_FILLED,
};

/* Set its cursor, and zero the rest. */
struct batch_supply {
	struct stream_cursor cursor;
	struct event_batch next;
	enum batch_state state;
	TAILQ_ENTRY(batch_supply) link;
};

struct read_ahead {
	pthread_mutex_t lock;
	pthread_cond_t was_ordered, was_filled;
	TAILQ_HEAD(, batch_supply) orders;
	pthread_t thread;
	bool was_tried, has_thread, is_ending;
};

void read_ahead_init(struct read_ahead *ahead);

/* Afterwards nothing touches the supplies any more. */
void read_ahead_deinit(struct read_ahead *ahead);

/* Exchanges a batch that has been used for the stream's next one. */
void read_ahead_exchange(struct read_ahead *ahead, struct batch_supply *supply,
			 struct event_batch *batch);

#endif
