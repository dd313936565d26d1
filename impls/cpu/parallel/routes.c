/* Chooses how to sort an array or a segment: by counting, as one leaf, by a tally, or from the top down. */
#include "routes.h"
#include "leaf.h"
#include "narrow.h"
#include "pieces.h"
#include "tally.h"

/* Sorts keys that no pass has moved yet, and returns the side that they end on. If that is free to choose, it
 * is where the first partition leaves them, so that most leaves write to lines that they have just read. */
static int sort_from_start(sorter sort, team crew, piece part, bool either_side) {
  if (is_for_counting(&sort, part.count)) {
    radixlab_cpu_sort_narrow(&sort, crew, part);
    return FIRST;
  }
  if (is_leaf(crew, part)) {
    radixlab_cpu_sort_leaf(&sort, crew.workers, part, (runs){0});
    return FIRST;
  }
  sort.count = part.count;
  const inspection seen = radixlab_cpu_inspect(&sort, crew, part);
  const survey ranks = seen.ranks;
  if (!sort.stable && ranks.rises && ranks.falls && radixlab_cpu_sort_by_tally(&sort, crew, part))
    return FIRST;
  const bool moves = ranks.falls && !(ranks.rises && is_for_halving(&sort, crew, part));
  sort.home = either_side && moves ? SECOND : FIRST;
  radixlab_cpu_sort_inspected(&sort, crew, part, seen);
  return sort.home;
}

void radixlab_cpu_sort_all(sorter *sort, team crew) {
  sort->home = sort_from_start(*sort, crew, (piece){.count = sort->count}, true);
}

void radixlab_cpu_sort_segment(const sorter *sort, team crew, piece part) {
  sort_from_start(*sort, crew, part, false);
}
