/* The library inside a program that forks, or has no threads to spare. Built with and without OpenMP. */
#include "radixlab.h"
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <cmocka.h>

enum { COUNT = 1 << 20, ODD_STRIDE = 7919, ANY_NUMBER = 1000, SECONDS_TO_HANG = 60 };

static atomic_int threads_left = ANY_NUMBER, threads_started, threads_open_to_signals, processors_given;

/* Stands between the library and the system, to count threads and to refuse them. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*start_routine)(void *), void *arg) {
  if (threads_left-- <= 0) return EAGAIN;
  threads_started++;
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  threads_open_to_signals += !sigismember(&blocked, SIGINT);
  cpu_set_t processors;
  if (attr && !pthread_attr_getaffinity_np(attr, sizeof processors, &processors))
    processors_given = CPU_COUNT(&processors);
  __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
  return real(thread, attr, start_routine, arg);
}

static bool sorts(int threads) {
  uint32_t *keys = malloc(COUNT * sizeof *keys);
  if (!keys) abort();
  for (uint32_t i = 0; i < COUNT; i++) keys[i] = i * ODD_STRIDE % COUNT;
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, COUNT);
  job.keys = keys;
  job.threads = threads;
  bool right = radixlab_sort_host(radixlab_default(RADIXLAB_CPU), &job) == RADIXLAB_OK;
  for (uint32_t i = 0; i < COUNT; i++) right &= keys[i] == i;
  free(keys);
  return right;
}

static bool reverses(int threads) {
  static uint32_t words[2 * COUNT];
  for (uint32_t i = 0; i < 2 * COUNT; i++) words[i] = i;
  radixlab_records records = radixlab_records_init(RADIXLAB_CPU, words, (size_t)2 * COUNT, sizeof *words);
  records.threads = threads;
  bool right = radixlab_reverse(&records, words) == RADIXLAB_OK;
  for (uint32_t i = 0; i < 2 * COUNT; i++) right &= words[i] == 2 * COUNT - 1 - i;
  return right;
}

static int threads_of_a_sort(int wanted) {
  threads_started = 0;
  return sorts(wanted) ? 1 + threads_started : 0;
}

static int exit_status_of(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFEXITED(status));
  return WEXITSTATUS(status);
}

static void a_forked_child_sorts_on_threads_of_its_own(void **state) {
  (void)state;
  assert_true(sorts(3) && reverses(3));
  const pid_t child = fork();
  if (!child) {
    alarm(SECONDS_TO_HANG);
    _exit(reverses(3) ? threads_of_a_sort(3) : 0);
  }
  assert_int_equal(exit_status_of(child), 3);
}

static void work_goes_on_with_the_threads_that_there_are(void **state) {
  (void)state;
  for (int granted = 0; granted < 4; granted++) {
    threads_left = granted;
    assert_int_equal(threads_of_a_sort(32), 1 + granted);
    assert_true(reverses(32));
  }
  threads_left = ANY_NUMBER;
}

static void signals_are_left_to_the_programs_threads(void **state) {
  (void)state;
  threads_open_to_signals = 0;
  assert_int_equal(threads_of_a_sort(5), 5);
  assert_int_equal(threads_open_to_signals, 0);
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  assert_false(sigismember(&blocked, SIGINT));
}

/* The "LD_LIBRARY_PATH=..." entry, or NULL. A child may need it to find cmocka. */
static const char *library_path_entry(void) {
  static const char NAME[] = "LD_LIBRARY_PATH=";
  char **entry = environ;
  while (*entry && strncmp(*entry, NAME, sizeof NAME - 1) != 0) entry++;
  return *entry;
}

/* Settings are read as a program starts, so this one runs again, with one of them, and exits with a figure.
 */
static int figure_under(const char *setting, const char *figure) {
  const pid_t child = fork();
  if (!child) {
    execle("/proc/self/exe", "test_guest", figure, NULL,
           (const char *[]){setting, library_path_entry(), NULL});
    _exit(0);
  }
  return exit_status_of(child);
}

static int figure_named(const char *name) {
  if (strcmp(name, "processors") != 0) return threads_of_a_sort((int)strtol(name, NULL, 10));
  return sorts(2) ? (processors_given > 1 ? 2 : 1) : 0;
}

static void openmps_variables_are_followed(void **state) {
  (void)state;
  assert_int_equal(figure_under("OMP_NUM_THREADS=5", "0"), 5);
  assert_int_equal(figure_under("OMP_NUM_THREADS=5", "7"), 7);
  assert_int_equal(figure_under("OMP_THREAD_LIMIT=1", "2"), 1);
  assert_int_equal(figure_under("OMP_THREAD_LIMIT=3", "7"), 3);
}

#ifdef _OPENMP
static void the_programs_openmp_is_followed(void **state) {
  (void)state;
  omp_set_num_threads(6);
  assert_int_equal(threads_of_a_sort(0), 6);
  if (omp_get_num_procs() > 1) assert_int_equal(figure_under("OMP_PROC_BIND=true", "processors"), 2);

  omp_set_max_active_levels(1);
  int nested = 0;
#pragma omp parallel num_threads(2)
#pragma omp master
  nested = threads_of_a_sort(4);
  assert_int_equal(nested, 1);
}
#endif

int main(int argc, char **argv) {
  if (argc > 1) return figure_named(argv[1]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_forked_child_sorts_on_threads_of_its_own),
      cmocka_unit_test(work_goes_on_with_the_threads_that_there_are),
      cmocka_unit_test(signals_are_left_to_the_programs_threads),
      cmocka_unit_test(openmps_variables_are_followed),
#ifdef _OPENMP
      cmocka_unit_test(the_programs_openmp_is_followed),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
