// The selection's part of a policy. The defaults are for an H100.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab::selection {

struct Policy {
  // How many standard deviations a bracket allows for. A miss costs a block one more read of its segment, but
  // may leave that block alone with a segment that was spread over the card.
  float block_deviations = 3.5F, spread_deviations = 3;
  // From so many segments a multiprocessor, other blocks hide a miss, so brackets can be narrower.
  u32 many_segments = 12;
  float many_deviations = 2.75F;

  // ---- Teams
  // They get segments up to the first length if the last rank is one of the first few, or else up to the
  // second.
  u32 longest_for_few_ranks = 512, longest_for_teams = 256, few_ranks = 16;
  u32 most_pops = 32; // for a later rank, it is quicker to merge all the words than to take the least in turn
  u32 team_threads = 128;

  // ---- Minima
  u32 early_ranks = 128; // the most that they take
  // Every word that passes the bound is compared with every other. Beyond cheap_ranks that pays only if a
  // segment has keys_per_rank keys for each rank, or the card has room.
  u32 cheap_ranks = 64, keys_per_rank = 100;
  float threads_per_rank = 2.5F; // at least 2
  u32 hurried_threads = 256;     // while the card has room, a block grows to this size to finish sooner
  u32 longest_held = 16384;      // a longer segment is cut into slices
  // A slice's length aims at so many slices a multiprocessor, within these bounds.
  u32 slices_per_multiprocessor = 2, shortest_slice = 2048, usual_slice = 8192;
  Count sliced_to = 3 << 26;            // keys in all; the lists of more would outgrow the scratch
  Count dear_ranks_sliced_to = 3 << 21; // the same beyond cheap_ranks, where the rounds are soon quicker
  u32 most_listed = 1 << 16;            // words in the list of one segment

  // ---- Blocks
  u32 most_words = 16384; // in shared memory
  // While there are segments to fill the card, a block has a thread for so many keys, up to so many threads.
  u32 keys_per_thread = 64, busy_threads = 256;
  u32 prefetch_bytes = 16 << 10; // of its segment, which arrive while it samples

  // ---- Rounds
  u32 spread_from = 1 << 15;      // one block gets through so many words as soon as another round would
  u32 uneven_rows_from = 1 << 19; // where a last, part-filled wave of blocks costs more than the rounds do
  Count spare_round_from = 1 << 24;
  u32 sieve_threads = 256, sieve_waves = 1;
  // The most samples for a top-k or a list. One block draws them, so more would cost more than they save.
  u32 usual_samples = 4096;
  Count warmed_bytes = 16 << 20; // of the keys, which come into L2 while the first sample is ranked
  // Lists take at most a share of the input's bytes, and a fixed amount more.
  u32 list_share = 20, list_bytes = 15 << 20;

  // ---- Sorts
  // Up to this k, the bound on the scratch leaves no room for a sort.
  u32 most_without_sort = 4096;
  // If k is at least this share of a segment, picking the words first saves less than it costs.
  u32 whole_sort_share = 4;
};

// Small thresholds bring every route within reach of 10^5 keys, and narrow brackets often miss.
constexpr Policy emulator_policy() {
  Policy small;
  small.block_deviations = small.spread_deviations = small.many_deviations = 1.5F;
  small.early_ranks = 24, small.longest_held = small.usual_slice = 2048, small.hurried_threads = 64;
  small.threads_per_rank = 2, small.shortest_slice = 512;
  small.sliced_to = small.dear_ranks_sliced_to = 1 << 15, small.most_listed = 1 << 12;
  small.team_threads = small.sieve_threads = small.busy_threads = 64;
  small.most_words = 512, small.usual_samples = 256, small.most_without_sort = 400;
  small.spread_from = 1 << 11, small.uneven_rows_from = 1 << 13, small.spare_round_from = 1 << 15;
  small.list_bytes = 1 << 15;
  return small;
}

} // namespace radixlab::selection
