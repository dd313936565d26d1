// What hybrid's own tests share. They link the emulated library, and read its structs through its headers.
#pragma once

#include "cuda/hybrid/setup.cuh"
#include <csetjmp>
#include <cstdarg>

extern "C" {
#include <cmocka.h>
}

using namespace radixlab;
using namespace radixlab::hybrid;

template <class S>
Setup setup_for(Count count, u32 block, const Card &card, u32 bits = BITS<typename S::Key>) {
  Setup setup;
  assert_true(choose_setup<S>(setup, count, bits, block, card));
  return setup;
}
