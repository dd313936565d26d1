// A job as the routes see it: what is to be sorted, and its buffers by name.
#pragma once

#include "cuda/device/segments.cuh"
#include "cuda/hybrid/coder.cuh"

namespace radixlab::hybrid {

struct Buffer {
  void *keys;   // null in a result that is only indices
  void *values; // null in an argsort's input
  u32 value_bytes;
};

enum class Layout { ARRAY, ROWS, LISTED };

struct Problem {
  Ordering ordering;
  LiveCount live;
  Layout layout;
  Count row_length;
  Segments segments;
  // An argsort's positions have 32 bits where they can, and are widened only in the result.
  Buffer input, spare, result;
  bool in_place; // whether the input is the result's memory; if not, it is only read
  bool argsort, wants_keys;
  bool keeps_ties;       // whether the order of keys that tie can be seen
  bool may_end_in_spare; // as RADIXLAB_IN_PLACE allows

  // For a job that is resolved. A single row is one array.
  static Problem of(const radixlab_job &job) {
    const auto value_bytes = static_cast<u32>(job_alt_value_bytes(&job));
    Problem problem = {};
    problem.ordering = Ordering::of(job);
    problem.live = LiveCount::of(job);
    if (job_has_offsets(&job)) problem.layout = Layout::LISTED, problem.segments = Segments::of(job);
    if (job.row_length && job.row_length != job.count)
      problem.layout = Layout::ROWS, problem.row_length = job.row_length;
    problem.input = {const_cast<void *>(job.keys_in), const_cast<void *>(job.values_in), value_bytes};
    problem.spare = {job.keys_alt, job.values_alt, value_bytes};
    problem.result = {job.keys, job.values, static_cast<u32>(radixlab_value_bytes(job.value_type))};
    problem.in_place = !(job.options & RADIXLAB_CONST_INPUT);
    problem.argsort = job.options & RADIXLAB_ARGSORT;
    problem.wants_keys = !(job.options & RADIXLAB_ONLY_INDICES);
    problem.keeps_ties = value_bytes || job_is_partial(&job) || job.options & RADIXLAB_STABLE;
    problem.may_end_in_spare =
        job_may_end_in_second_buffers(&job) && (job_is_partial(&job) || problem.key_bytes() == 1);
    return problem;
  }

  Count count() const { return live.capacity; }
  bool segmented() const { return layout != Layout::ARRAY; }
  u32 key_bytes() const { return key_traits_of(ordering.key_type).bytes; }
  u32 value_bytes() const { return spare.value_bytes; }
  u32 bits() const { return ordering.end_bit - ordering.begin_bit; }
  bool narrow() const { return key_bytes() < sizeof(u32); }
  bool stable() const { return keeps_ties || narrow() || ordering.nans_last; }

  template <class S> PairsOf<S> pairs(const Buffer &buffer) const {
    return {{buffer.keys, key_bytes()}, {buffer.value_bytes ? buffer.values : nullptr, buffer.value_bytes}};
  }
  template <class S> Move<S> move(const Buffer &from, const Buffer &to) const {
    return {{pairs<S>(from), pairs<S>(to), to.keys != nullptr}, Coder<S>::of(ordering)};
  }

  // Calls function(K{}) with the word that kernels hold a key in.
  template <class Function> auto with_key(Function function) const {
    return key_bytes() == sizeof(u64) ? function(u64{}) : function(u32{});
  }

  // These call function(kind).
  template <class Function> auto with_key_kind(Function function) const {
    return with_key([&](auto key) {
      return stable() ? function(KeyKind<decltype(key), true>{}) : function(KeyKind<decltype(key), false>{});
    });
  }
  template <class Function> auto with_stable_kind(Function function) const {
    return with_key([&](auto key) {
      using K = decltype(key);
      if (value_bytes() == sizeof(u64)) return function(Kind<K, u64, true>{});
      return value_bytes() ? function(Kind<K, u32, true>{}) : function(Kind<K, NoValue, true>{});
    });
  }
  template <class Function> auto with_kind(Function function) const {
    if (stable()) return with_stable_kind(function);
    return with_key([&](auto key) { return function(Kind<decltype(key), NoValue, false>{}); });
  }
};

} // namespace radixlab::hybrid
