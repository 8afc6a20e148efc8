/* SPDX-License-Identifier: MIT */
#include "tool/analyse/heap/growth.h"

#include <math.h>
#include <sys/param.h>

#define NANOSECONDS_PER_HOUR 3.6e12
#define DEVIATIONS_IN_ERROR 1.96
/* In standard deviations of what blocks that come and go at random would do. */
#define CLEAR_OF_NOISE 1.5
#define BEYOND_DOUBT 4
/* A cache keeps less and less of what it allocates. A leak keeps the same share. */
#define STEADY_SHARE 0.8
/* A single rise of less than this is a buffer or a table that was made on first use. */
#define LARGE_STEP (1 << 20)

/* The start of a slice. The last three members are sums from the start of the series. */
struct point {
	double hours;
	double low;	   /* the least that the stack held in the slice */
	double floor;	   /* the least that it held from then on */
	double block_size; /* at the slice's end, on average over the bytes that were live */
	double allocated, squares_held, squares_freed;
};

/* The points from first to last are judged. Those before are left for warming up. */
struct course {
	struct point points[GROWTH_SLICES + 1];
	unsigned first, last;
	double swing; /* the most that the lows rose and gave back again */
};

/* The time between two points. */
struct part {
	double rise, allocated, hours;
	double squares; /* of the blocks that were live at just one of its ends, at most */
	double noise;	/* the standard deviation of its rise, if blocks come and go at random */
};

enum finding {
	BOUNDED,
	UNDECIDED,
	GROWING,
};

static void find_points(const struct growth_series *series, int64_t duration, struct course *course)
{
	unsigned count = (unsigned) (duration >> series->width_bits) + 1;
	struct point *points = course->points, sum = { 0 };
	double level = 0;

	for (unsigned i = 0; i < count; i++) {
		const struct growth_slice *slice = &series->slices[i];

		points[i] = sum;
		points[i].hours = ldexp(i, (int) series->width_bits) / NANOSECONDS_PER_HOUR;
		points[i].low =
			level + fmin(slice->allocated > 0 ? slice->low : INFINITY, slice->change);
		level += slice->change;
		sum.allocated += slice->allocated;
		sum.squares_held += slice->squares_held;
		sum.squares_freed += slice->squares_freed;
		points[i].block_size = sum.block_size = level > 0 ? sum.squares_held / level : 0;
	}
	course->first = count / 5;
	if (sum.squares_freed > points[course->first].squares_freed) {
		/* The last slice is cut short, and so may lack the frees that the others have. */
		course->last = count - 2;
		points[count - 2].low = fmin(points[count - 2].low, points[count - 1].low);
	} else {
		course->last = count;
		points[count] = sum;
		points[count].hours = (double) duration / NANOSECONDS_PER_HOUR;
		points[count].low = level;
	}
}

/* Tear-down is a fall by half or more that begins in the last third and lasts until the exit. */
static void drop_teardown(struct course *course)
{
	const struct point *points = course->points;
	unsigned top = course->last;

	if (points[top].low == points[top - 1].low)
		top--;
	while (top > course->last * 2 / 3 && points[top].low < points[top - 1].low)
		top--;
	if (points[course->last].low < points[top].low / 2)
		course->last = top;
}

static void find_floor(struct course *course)
{
	double floor = INFINITY;

	for (unsigned i = course->last + 1; i-- > 0;) {
		struct point *point = &course->points[i];

		point->floor = floor = fmin(floor, point->low);
		if (i >= course->first)
			course->swing = fmax(course->swing, point->low - floor);
	}
}

/* A last rise that is like those which were given back has only not been given back yet. */
static void drop_unfinished_swing(struct course *course)
{
	const struct point *points = course->points;
	unsigned trough = course->last, longest = 0;

	for (unsigned i = course->first, length = 0; i <= course->last; i++) {
		length = points[i].low > points[i].floor ? length + 1 : 0;
		longest = MAX(longest, length);
	}
	while (trough > course->first && points[trough].low >= points[trough - 1].low &&
	       course->last - trough <= 2 * longest)
		trough--;
	if (longest && trough > course->first &&
	    points[course->last].low - points[trough].low <= 2 * course->swing)
		course->last = trough;
}

static struct part part_between(const struct course *course, unsigned begin, unsigned end)
{
	const struct point *from = &course->points[begin], *to = &course->points[end];
	double freed = to->squares_freed - from->squares_freed;
	double squares = fmax(0, fmin(from->squares_held + to->squares_held,
				      to->squares_held - from->squares_held + 2 * freed));

	return (struct part){
		.rise = to->floor - (begin ? from->floor : 0),
		.allocated = to->allocated - from->allocated,
		.hours = to->hours - from->hours,
		.squares = squares,
		.noise = sqrt(fmin(squares, 2 * freed)),
	};
}

/* How the floor rises between two points. */
struct steps {
	unsigned count;
	unsigned longest_gap; /* in slices, from one step to the next */
	double largest;
	double irregularity; /* the standard deviation of their sum, if they come at random */
};

static struct steps steps_between(const struct course *course, unsigned begin, unsigned end)
{
	struct steps steps = { 0 };
	double variance = 0, before = 0;

	for (unsigned i = begin + 1, latest = 0; i <= end; i++) {
		double rise = course->points[i].floor - course->points[i - 1].floor;

		variance += i > begin + 1 ? pow(rise - before, 2) / 2 : 0;
		before = rise;
		if (rise < 1)
			continue;
		if (steps.count++ && i - latest > steps.longest_gap)
			steps.longest_gap = i - latest;
		steps.largest = fmax(steps.largest, rise);
		latest = i;
	}
	steps.irregularity = sqrt(variance);
	return steps;
}

/* How many flushes left more behind than the one before. It is 0 if any left less. */
static unsigned count_rising_troughs(const struct course *course)
{
	const struct point *points = course->points;
	double before = INFINITY;
	unsigned count = 0;

	for (unsigned i = course->first; i <= course->last; i++) {
		if (points[i].low >= points[i - 1].low ||
		    (i < course->last && points[i].low > points[i + 1].low))
			continue;
		if (points[i].low > points[i].floor)
			return 0;
		count += points[i].low > before;
		before = points[i].low;
	}
	return count;
}

/* As a vector's do. */
static bool has_larger_blocks(const struct course *course)
{
	double before = course->points[course->first].block_size;

	return before > 0 && course->points[course->last].block_size > 1.2 * before;
}

static enum finding judge_rise(const struct course *course, struct part whole, unsigned steps,
			       unsigned troughs)
{
	/* A stack that only wavers has about three steps in its floor. */
	bool is_steady = steps >= 8 && 3 * steps >= 2 * (course->last - course->first);

	if (whole.rise < 1)
		return BOUNDED;
	/* Seven troughs fall in order by chance once in 5,040 times. */
	if (troughs >= 6 || (course->swing < 1 && has_larger_blocks(course)) ||
	    ((whole.rise > 2 * course->swing || is_steady) &&
	     whole.rise > BEYOND_DOUBT * whole.noise))
		return GROWING;
	if (troughs >= 2)
		return whole.rise > whole.noise ? UNDECIDED : BOUNDED;
	return (whole.rise > course->swing || steps >= 5) && whole.rise > 2 * whole.noise
		       ? UNDECIDED
		       : BOUNDED;
}

/* By shares of what was allocated, so that a leak stays one when the load falls. */
static bool levels_off(struct part earlier, struct part later, double irregularity)
{
	double share = later.allocated / earlier.allocated, expected = earlier.rise * share;
	double noise = hypot(hypot(later.noise, earlier.noise * share), irregularity);

	return later.rise < STEADY_SHARE * expected &&
	       expected - later.rise > CLEAR_OF_NOISE * noise;
}

static bool may_be_a_cache(const struct course *course, unsigned begin)
{
	unsigned middle = (begin + course->last) / 2;
	struct part start = part_between(course, 0, course->first);
	struct part earlier = part_between(course, begin, middle);
	struct part later = part_between(course, middle, course->last);
	struct part tail = part_between(course, course->last - 2, course->last);

	if (levels_off(earlier, later, steps_between(course, begin, course->last).irregularity))
		return true;
	/* It kept most of what it allocated, and has just begun to drop entries. */
	if (earlier.rise > STEADY_SHARE * earlier.allocated && levels_off(earlier, tail, 0))
		return true;
	/* It has filled up, and now frees much of what it allocates. That takes clear evidence. */
	return start.rise > start.allocated / 4 && later.rise < STEADY_SHARE * later.allocated &&
	       levels_off(start, later, 0) &&
	       (later.rise < BEYOND_DOUBT * later.noise ||
		later.rise * earlier.allocated < STEADY_SHARE * earlier.rise * later.allocated);
}

/* Whether a rise from begin to end has only paused, or is over. */
static enum finding judge_pause(const struct course *course, unsigned begin, unsigned end,
				double tolerance)
{
	struct part start = part_between(course, 0, course->first);
	struct part active = part_between(course, begin, end);
	struct part quiet = part_between(course, end, course->last);
	double share = quiet.hours / course->points[course->last].hours;
	double expected = active.rise / active.hours * quiet.hours;

	/* A vector that doubles pauses for twice as long each time. */
	if (course->last - end <= 2 * steps_between(course, 0, end).longest_gap + 1 ||
	    expected <= 2 * (tolerance + quiet.noise))
		return GROWING;
	if (share >= 0.5)
		return BOUNDED;
	if (quiet.allocated / quiet.hours > active.allocated / active.hours / 3)
		return share >= 0.2 && start.rise > start.allocated / 4 ? BOUNDED : UNDECIDED;
	/* The load has ended, and the leak with it. */
	return share <= 0.3 && quiet.hours <= active.hours / 2 ? GROWING : UNDECIDED;
}

/* Sets *since to the point from which the rate is taken. */
static enum finding judge(const struct course *course, unsigned *since)
{
	const struct point *points = course->points;
	unsigned begin = course->first, end = course->last, troughs = count_rising_troughs(course);
	struct part whole = part_between(course, begin, end);
	struct steps steps = steps_between(course, begin, end);
	enum finding of_rise = judge_rise(course, whole, steps.count, troughs), of_pause;
	double tolerance = troughs >= 2 ? 0 : fmin(course->swing, whole.rise / 3);

	if (of_rise == BOUNDED)
		return BOUNDED;
	while (points[begin + 1].floor <= points[course->first].floor + tolerance)
		begin++;
	while (points[end - 1].floor >= points[course->last].floor - tolerance)
		end--;
	of_pause = judge_pause(course, begin, end, tolerance);
	if (of_pause == BOUNDED)
		return BOUNDED;
	/* One rise is no trend, unless the same stack has risen again and again before. */
	if (steps.count <= 2 && steps.longest_gap <= 1)
		return whole.rise >= LARGE_STEP || steps_between(course, 0, end).count >=
							   (has_larger_blocks(course) ? 2 : 4)
			       ? UNDECIDED
			       : BOUNDED;
	if (begin - course->first > steps.longest_gap)
		*since = begin + 1;
	if (of_rise == UNDECIDED || of_pause == UNDECIDED ||
	    3 * (course->last - *since) < course->last || may_be_a_cache(course, *since))
		return UNDECIDED;
	/* A buffer that is as large as the largest request so far makes a few small steps too. */
	return steps.count <= 4 && whole.rise < points[course->last].floor / 2 ? UNDECIDED
									       : GROWING;
}

struct growth growth_of(const struct growth_series *original, int64_t duration, bool has_exited)
{
	struct growth_series series = *original;
	struct course course = { 0 };
	struct growth growth = { 0 };
	enum finding finding;
	struct part part;
	unsigned since;

	if (duration < GROWTH_SLICES)
		return growth;
	growth_series_widen(&series, duration);
	if (duration >> series.width_bits < GROWTH_SLICES / 2)
		return growth;
	find_points(&series, duration, &course);
	if (has_exited)
		drop_teardown(&course);
	find_floor(&course);
	drop_unfinished_swing(&course);
	since = course.first;
	finding = judge(&course, &since);
	part = part_between(&course, since, course.last);
	growth.variance = series.miss * part.squares / pow(part.hours, 2);
	if (finding == UNDECIDED)
		growth.undecided = part.rise / part.hours;
	if (finding == GROWING) {
		/* The part may begin or end just before a step, or just after it. */
		double error = steps_between(&course, since, course.last).largest;

		if (!count_rising_troughs(&course))
			error += course.swing;
		growth.rate = part.rise / part.hours;
		growth.variance += pow(error / part.hours / DEVIATIONS_IN_ERROR, 2);
	}
	return growth;
}
