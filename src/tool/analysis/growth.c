#include "tool/analysis/growth.h"

#include <math.h>
#include <stdbool.h>

#define NANOSECONDS_PER_HOUR 3.6e12
/* In standard deviations of what blocks that come and go at random would do. */
#define CLEAR_OF_NOISE 1.5
#define BEYOND_DOUBT 3
/* A cache keeps less and less of what it allocates. A leak keeps the same share. */
#define STEADY_SHARE 0.8

static void widen(struct growth_series *series, int64_t time)
{
	for (; time >> series->width_bits >= GROWTH_SLICES; series->width_bits++) {
		for (unsigned i = 0; i < GROWTH_SLICES; i += 2) {
			struct growth_slice a = series->slices[i], b = series->slices[i + 1];

			series->slices[i] = series->slices[i + 1] = (struct growth_slice){ 0 };
			series->slices[i / 2] = (struct growth_slice){
				a.change + b.change, a.moment + b.moment, a.allocated + b.allocated,
				a.squares_held + b.squares_held, a.squares_moved + b.squares_moved
			};
		}
	}
}

void growth_series_add(struct growth_series *series, int64_t time, int64_t bytes, float miss)
{
	float square = (float) bytes * (float) bytes;
	struct growth_slice *slice;

	time = time > 0 ? time : 0;
	widen(series, time);
	series->miss = fmaxf(series->miss, miss);
	slice = &series->slices[time >> series->width_bits];
	slice->change += (double) bytes;
	slice->moment += (double) bytes * (double) time;
	slice->allocated += bytes > 0 ? (double) bytes : 0;
	slice->squares_held += bytes > 0 ? square : -square;
	slice->squares_moved += square;
}

/* The middle of a slice, with sums from the start. */
struct growth_point {
	double time, mean;
	double floor; /* what was never given back afterwards */
	double allocated, squares_held, squares_moved;
};

/* Returns how many. */
static unsigned find_points(const struct growth_series *series, int64_t duration,
			    struct growth_point *points)
{
	double width = ldexp(1, (int) series->width_bits), level = 0;
	unsigned count = (unsigned) (duration >> series->width_bits) + 1;
	struct growth_point sum = { 0 };

	for (unsigned i = 0; i < count; i++) {
		const struct growth_slice *slice = &series->slices[i];
		double start = i * width, length = fmin(width, (double) duration + 1 - start);

		level += slice->change;
		points[i] = (struct growth_point){
			.time = start + length / 2,
			.mean = level - (slice->moment - slice->change * start) / length,
			.allocated = (sum.allocated += slice->allocated) - slice->allocated / 2,
			.squares_held =
				(sum.squares_held += slice->squares_held) - slice->squares_held / 2,
			.squares_moved = (sum.squares_moved += slice->squares_moved) -
					 slice->squares_moved / 2,
		};
	}
	for (unsigned i = count; i-- > 0;)
		points[i].floor = level = fmin(level, points[i].mean);
	return count;
}

struct growth_part {
	double rise, allocated, hours;
	double squares; /* of the blocks that were live at just one of its ends, at most */
};

static struct growth_part part_between(const struct growth_point *from,
				       const struct growth_point *to)
{
	return (struct growth_part){
		.rise = to->floor - from->floor,
		.allocated = to->allocated - from->allocated,
		.hours = (to->time - from->time) / NANOSECONDS_PER_HOUR,
		.squares = fmax(0, fmin(from->squares_held + to->squares_held,
					to->squares_moved - from->squares_moved)),
	};
}

/* Less than a byte is rounding. */
static bool rises(struct growth_part part, double deepest_fall, double deviations)
{
	return part.rise >= 1 &&
	       (part.rise > 4 * deepest_fall || part.rise > deviations * sqrt(part.squares));
}

/* By shares of what was allocated, so that a leak stays one when the load falls. */
static bool levels_off(struct growth_part earlier, struct growth_part later)
{
	double share = later.allocated / earlier.allocated, expected = earlier.rise * share;
	double noise = CLEAR_OF_NOISE * sqrt(later.squares + earlier.squares * share * share);

	return later.rise < STEADY_SHARE * expected && expected - later.rise > noise;
}

/* A stack that has filled up, and now frees most of what it allocates, needs clear evidence. */
static bool may_be_a_cache(struct growth_part start, struct growth_part earlier,
			   struct growth_part later)
{
	return start.allocated > 0 && later.rise < later.allocated / 2 &&
	       levels_off(start, later) &&
	       (later.rise < BEYOND_DOUBT * sqrt(later.squares) ||
		later.rise * earlier.allocated < STEADY_SHARE * earlier.rise * later.allocated);
}

struct growth growth_of(const struct growth_series *original, int64_t duration)
{
	struct growth_series series = *original;
	struct growth_point points[GROWTH_SLICES];
	struct growth_part start, earlier, later, whole, tail;
	unsigned count, first, last;
	double deepest_fall = 0;
	struct growth growth = { 0 };

	if (duration < GROWTH_SLICES)
		return growth;
	widen(&series, duration);
	count = find_points(&series, duration, points);
	if (count < GROWTH_SLICES / 2)
		return growth;
	/* The first quarter is left for starting up and warming up. */
	first = count / 4;
	last = count - 1;
	for (unsigned i = first; i <= last; i++)
		deepest_fall = fmax(deepest_fall, points[i].mean - points[i].floor);
	start = part_between(&(struct growth_point){ 0 }, &points[first]);
	earlier = part_between(&points[first], &points[(first + last) / 2]);
	later = part_between(&points[(first + last) / 2], &points[last]);
	tail = part_between(&points[last - count / 6], &points[last]);
	whole = part_between(&points[first], &points[last]);
	growth.variance = series.miss * whole.squares / (whole.hours * whole.hours);
	if (rises(earlier, deepest_fall, CLEAR_OF_NOISE) &&
	    rises(later, deepest_fall, CLEAR_OF_NOISE) && !levels_off(earlier, later) &&
	    !levels_off(earlier, tail) && !may_be_a_cache(start, earlier, later))
		growth.rate = whole.rise / whole.hours;
	else if (rises(later, deepest_fall, BEYOND_DOUBT))
		growth.undecided = later.rise / later.hours;
	return growth;
}
