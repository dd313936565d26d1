// What the kernels of the rounds tell each other about the segments that are spread over the card.
#pragma once

#include "cuda/select/routes.cuh"

namespace radixlab::selection::rounds {

// Each segment has two lists. A round reads its keys or one list, and writes the other.
enum class Holder : u32 { KEYS, LONG_LIST, SHORT_LIST };

template <class K> struct Progress {
  Count segment;
  Extent extent;
  u32 first_block, blocks; // of the sieve

  // The source, which has all the wanted words: so many, without the segment's `skipped` least.
  Holder holder;
  K count, skipped;

  // The latest round, if there is one that has not been settled.
  bool in_round;
  Bracket<K> bracket;
  Count below, inside, kept;

  __device__ __forceinline__ Holder target() const {
    return holder == Holder::LONG_LIST ? Holder::SHORT_LIST : Holder::LONG_LIST;
  }
  __device__ __forceinline__ Tally<K> tally() const {
    return {static_cast<K>(below), static_cast<K>(inside), static_cast<K>(kept)};
  }
  __device__ __forceinline__ Ranks<K> ranks(const Task<K> &task) const {
    return task.ranks(extent.count, 0, task.k).without(skipped);
  }
};

// Sizes that do not depend on the type of a word.
struct Shares {
  u32 blocks; // of the sieve, in all
  Count keys_per_block;
  u32 blocks_per_row; // 0 for listed segments
  // Each block brings its segment room for so many words, of which the second number go to the short list.
  Count words_per_block, short_words_per_block;
  Count enough; // a source of no more words needs no round
};

template <class K> struct Table {
  Progress<K> *of;
  u32 room;
  LongSegments long_ones; // null if the table has every segment
  List<K> pool;
  Shares shares;

  __device__ __forceinline__ u32 entries() const {
    return long_ones.count ? min(*long_ones.count, room) : room;
  }
  __device__ __forceinline__ Count segment(u32 entry) const {
    return long_ones.count ? long_ones.indices[entry] : entry;
  }

  __device__ __forceinline__ Count room_in(const Progress<K> &progress, Holder list) const {
    const Count shorter = shares.short_words_per_block;
    return progress.blocks * (list == Holder::SHORT_LIST ? shorter : shares.words_per_block - shorter);
  }

  __device__ __forceinline__ Source<K> source(const Task<K> &task, const Progress<K> &progress, Holder holder,
                                              K count) const {
    const Count start = progress.first_block * shares.words_per_block +
                        (holder == Holder::SHORT_LIST ? room_in(progress, Holder::LONG_LIST) : 0);
    return {task.keys_of(progress.extent), holder == Holder::KEYS ? List<K>{} : pool.from(start), count};
  }

  // If the latest round kept every wanted word, its list becomes the source.
  __device__ __forceinline__ Progress<K> settled(const Task<K> &task, u32 entry) const {
    Progress<K> progress = of[entry];
    const Tally<K> tally = progress.tally();
    if (progress.in_round && tally.holds(progress.ranks(task)) &&
        tally.kept_all(room_in(progress, progress.target()))) {
      progress.holder = progress.target();
      progress.count = tally.inside, progress.skipped += tally.below;
      progress.in_round = false;
    }
    return progress;
  }
};

} // namespace radixlab::selection::rounds
