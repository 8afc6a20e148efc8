/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/realtime/fault_rings.h"

#include "common/format/stack_text.h"
#include "recorder/hooks/time/cpu/sample_signal.h"
#include "recorder/hooks/time/cpu_clocks.h"
#include "recorder/link/own_memory.h"
#include "recorder/link/tracer_costs.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"

enum {
	/* A sample is a header, the instruction's address and the address that it touched. */
	SAMPLE_BYTES = 3 * sizeof(uint64_t),
	/* Without signals, this holds the faults between two readings: about 10 MiB of pages. */
	UNSIGNALLED_RING_BYTES = 64 << 10,
};

/* The first page describes the ring, and the samples follow. */
static size_t mapping_size(const struct fault_rings *rings, bool is_major)
{
	const size_t page = getpagesize();

	return page + (rings->sends_signals || is_major || page > UNSIGNALLED_RING_BYTES
			       ? page
			       : UNSIGNALLED_RING_BYTES);
}

/* An abandoned ring reads as zeroes. */
static uint64_t head_of(const struct fault_ring *ring, const struct perf_event_mmap_page *pages)
{
	const uint64_t head = pages ? load_acquire(&pages->data_head) : 0;

	return head > ring->tail ? head : ring->tail;
}

void fault_rings_close(struct fault_rings *rings)
{
	for (int is_major = 0; is_major < 2; is_major++) {
		void *pages =
			__atomic_exchange_n(&rings->of[is_major].pages, NULL, __ATOMIC_SEQ_CST);

		if (pages)
			system_call(SYS_munmap, pages, mapping_size(rings, is_major));
	}
}

/*
 * The old events are closed last. The kernel patches its own code when its last event of a kind
 * ends and when its first begins, which stalls every CPU.
 */
void fault_rings_open(struct fault_rings *rings, bool sends_signals)
{
	const int tid = (int) system_call(SYS_gettid);
	struct fault_rings old = *rings;

	for (int is_major = 0; is_major < 2; is_major++)
		old.of[is_major].pages =
			__atomic_exchange_n(&rings->of[is_major].pages, NULL, __ATOMIC_SEQ_CST);
	rings->sends_signals = sends_signals;
	for (int is_major = 0; is_major < 2; is_major++) {
		const struct perf_event_attr wanted = {
			.config = is_major ? PERF_COUNT_SW_PAGE_FAULTS_MAJ
					   : PERF_COUNT_SW_PAGE_FAULTS_MIN,
			.sample_period = 1,
			.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR
		};

		rings->of[is_major].tail = 0;
		store_release(
			&rings->of[is_major].pages,
			perf_event_map(wanted, tid, mapping_size(rings, is_major), sends_signals));
	}
	fault_rings_close(&old);
}

void fault_rings_abandon(struct fault_rings *rings)
{
	for (int is_major = 0; is_major < 2; is_major++) {
		void *pages =
			__atomic_exchange_n(&rings->of[is_major].pages, NULL, __ATOMIC_SEQ_CST);

		if (pages)
			(void) !mmap(pages, mapping_size(rings, is_major), PROT_READ,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	}
}

bool fault_rings_have_news(const struct fault_rings *rings)
{
	return head_of(&rings->of[0], load_acquire(&rings->of[0].pages)) != rings->of[0].tail ||
	       head_of(&rings->of[1], load_acquire(&rings->of[1].pages)) != rings->of[1].tail;
}

bool fault_rings_need_renewal(const struct fault_rings *rings)
{
	return rings->sends_signals && rings->of[0].tail + rings->of[1].tail >=
					       (uint64_t) SIGNALS_BEFORE_RENEWAL * SAMPLE_BYTES;
}

/* The tracer also touches its own memory through libc, as with memcpy. */
static bool is_tracers(uintptr_t instruction, uintptr_t address)
{
	const void *code = (const void *) instruction;

	return is_tracer_code(code) || dynamic_module_holds(&known_modules.own, code) ||
	       (dynamic_module_holds(&known_modules.libc, code) &&
		own_memory_first_in((struct address_range){ address, address + 1 }).start ==
			address);
}

static void emit(uintptr_t instruction, uintptr_t address, bool is_major, bool is_current)
{
	explained_usage->faults[is_major]++;
	if (is_tracers(instruction, address))
		return;
	if (is_current)
		OUTPUT_NUMBERS(RECORDED_FAULT, (void *) STACK_ADDRESS_SIGNAL, address, is_major);
	else
		OUTPUT_NUMBERS(RECORDED_LATE_FAULT, NULL, address, is_major, instruction);
}

static void consume(struct fault_rings *rings, struct fault_ring *ring, uint64_t head)
{
	rings->signals_due += rings->sends_signals ? (int) ((head - ring->tail) / SAMPLE_BYTES) : 0;
	ring->tail = head;
}

/* Faults that the ring has overwritten stay unexplained, so the counters' event has them. */
static void emit_ring(struct fault_rings *rings, bool is_major, const void *pages, uint64_t head,
		      const ucontext_t *context)
{
	struct fault_ring *ring = &rings->of[is_major];
	const size_t size = mapping_size(rings, is_major) - getpagesize();
	/* Emitting may fault too, and so needs some room of its own in the ring. */
	const uint64_t reach = (uint64_t) (size / SAMPLE_BYTES - 32) * SAMPLE_BYTES;
	const uint64_t *words = (const uint64_t *) ((const char *) pages + getpagesize());

	for (uint64_t at = head - ring->tail > reach ? head - reach : ring->tail; at < head;
	     at += SAMPLE_BYTES) {
		const struct perf_event_header *header = (const void *) &words[at % size / 8];
		const uintptr_t instruction = words[(at + 8) % size / 8];

		if (header->type != PERF_RECORD_SAMPLE || header->size != SAMPLE_BYTES)
			break;
		emit(instruction, words[(at + 16) % size / 8], is_major,
		     context && at + SAMPLE_BYTES == head &&
			     instruction == sample_signal_instruction(context));
	}
	consume(rings, ring, head);
}

void fault_rings_emit(struct fault_rings *rings, const ucontext_t *context)
{
	const void *const pages[] = { load_acquire(&rings->of[0].pages),
				      load_acquire(&rings->of[1].pages) };
	const uint64_t heads[] = { head_of(&rings->of[0], pages[0]),
				   head_of(&rings->of[1], pages[1]) };

	for (int is_major = 0; is_major < 2; is_major++) {
		if (heads[is_major] != rings->of[is_major].tail)
			emit_ring(rings, is_major, pages[is_major], heads[is_major], context);
	}
}

void fault_rings_skip(struct fault_rings *rings, uint64_t *counts)
{
	for (int is_major = 0; is_major < 2; is_major++) {
		struct fault_ring *ring = &rings->of[is_major];
		const uint64_t head = head_of(ring, load_acquire(&ring->pages));

		counts[is_major] = (head - ring->tail) / SAMPLE_BYTES;
		consume(rings, ring, head);
	}
}
