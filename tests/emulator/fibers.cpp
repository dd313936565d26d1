// One stack for each thread of the resident blocks. ucontext starts a fiber; after that the compiler's own
// setjmp switches, because swapcontext makes a system call every time.
#include "emulator.h"
#include <sys/mman.h>
#include <ucontext.h>

namespace emulator {
namespace {

constexpr size_t STACK_BYTES = size_t{256} << 10;
constexpr size_t GUARD_BYTES = size_t{64} << 10;

struct Fiber {
  void *registers[5]; // the buffer of __builtin_setjmp
  ucontext_t *start;  // null once it has run
};

Fiber host, fibers[MOST_RESIDENT * MOST_THREADS];
ucontext_t starts[MOST_RESIDENT * MOST_THREADS];
unsigned started = 0;

Fiber &fiber_at(unsigned index) { return index == HOST ? host : fibers[index]; }

// __builtin_longjmp may not share a function with __builtin_setjmp.
[[noreturn]] __noinline__ void resume(Fiber &fiber) {
  if (ucontext_t *start = replace<ucontext_t *>(&fiber.start, nullptr)) setcontext(start);
  __builtin_longjmp(fiber.registers, 1);
}

} // namespace

void start_fibers(unsigned count, void (*main)()) {
  for (; started < count; started++) {
    void *memory = mmap(nullptr, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, GUARD_BYTES, PROT_NONE)) fault("no memory for a stack");
    ucontext_t &start = starts[started];
    getcontext(&start);
    start.uc_stack.ss_sp = static_cast<char *>(memory) + GUARD_BYTES;
    // Staggered, or the tops of all stacks would compete for the same few cache sets.
    start.uc_stack.ss_size = STACK_BYTES - size_t{started} * 1088 % GUARD_BYTES;
    makecontext(&start, main, 0);
    fibers[started].start = &start;
  }
}

__noinline__ void switch_fiber(unsigned from, unsigned to) {
  if (!__builtin_setjmp(fiber_at(from).registers)) resume(fiber_at(to));
}

} // namespace emulator

// ASan's separate frames for finding use after return assume one stack a thread.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" __attribute__((visibility("default"))) const char *__asan_default_options() {
  return "detect_stack_use_after_return=0:allocator_may_return_null=1";
}
