// The selection's part of a policy. The defaults are for an H100.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab::selection {

struct Policy {
  // How many standard deviations a bracket allows for. A miss costs a block one more read of its segment, but
  // may leave that block alone with a segment that was spread over the card.
  float block_deviations = 3.5F, spread_deviations = 3;
  // With so many segments a multiprocessor, a block that misses no longer ends after all the others.
  u32 many_segments = 12;
  float many_deviations = 2.75F;

  // ---- Teams
  // They get segments up to the first length if the last rank is one of the first few, or else up to the
  // second.
  u32 longest_for_few_ranks = 512, longest_for_teams = 256, few_ranks = 16;
  u32 most_pops = 32; // for a later rank, it is quicker to merge all the words than to take the least in turn
  u32 team_threads = 128;

  // ---- Minima
  // The words that pass the bound are ranked each against each. So beyond the second number of ranks, a full
  // card needs so many keys a rank to repay that.
  u32 early_ranks = 128, cheap_ranks = 64, keys_per_rank = 100;
  float threads_per_rank = 2.5F;
  u32 hurried_threads = 256; // a block's most, if it has more than it needs because the card has room
  // Longer segments are cut into slices, of which a multiprocessor gets so many if that is within these
  // lengths.
  u32 longest_held = 16384;
  u32 slices_per_multiprocessor = 2, shortest_cut = 2048, usual_cut = 8192;
  // Slices take up to so many keys in all: beyond the cheap ranks the sieve is soon quicker, and within them
  // the lists would outgrow the scratch. The last number bounds the list of one segment.
  Count sliced_to = 3 << 26, dear_ranks_sliced_to = 3 << 21;
  u32 most_listed = 1 << 16;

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
  // One block draws the samples, which takes longer than the card needs for the surplus words of a top-k or
  // of a list.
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
  small.early_ranks = 24, small.longest_held = small.usual_cut = 2048, small.hurried_threads = 64;
  small.threads_per_rank = 2, small.shortest_cut = 512;
  small.sliced_to = small.dear_ranks_sliced_to = 1 << 15, small.most_listed = 1 << 12;
  small.team_threads = small.sieve_threads = small.busy_threads = 64;
  small.most_words = 512, small.usual_samples = 256, small.most_without_sort = 400;
  small.spread_from = 1 << 11, small.uneven_rows_from = 1 << 13, small.spare_round_from = 1 << 15;
  small.list_bytes = 1 << 15;
  return small;
}

} // namespace radixlab::selection
