#include "pool.h"
#include "threads.h"
#include <signal.h>

enum {
  STACK_BYTES = 1 << 20, /* ample; the default of 8 MiB soon fills a limited address space */
  YIELDS = 200,          /* the next pass usually starts sooner than a sleeping thread would wake */
};

static unsigned changes_of(pool *self) { return atomic_load_explicit(&self->changes, memory_order_relaxed); }

static void announce(pool *self) {
  atomic_fetch_add_explicit(&self->changes, 1, memory_order_relaxed);
  pthread_cond_broadcast(&self->changed);
}

/* Called with the lock held, like pthread_cond_wait(). */
static void await_change(pool *self) {
  const unsigned seen = changes_of(self);
  pthread_mutex_unlock(&self->lock);
  for (int i = 0; i < YIELDS && changes_of(self) == seen; i++) sched_yield();
  pthread_mutex_lock(&self->lock);
  if (changes_of(self) == seen) pthread_cond_wait(&self->changed, &self->lock);
}

/* Runs one part if any is left, and otherwise waits. Called with the lock held. */
static void work_or_wait(pool *self) {
  if (self->taken == self->parts) {
    await_change(self);
    return;
  }
  const int part = self->taken++;
  pthread_mutex_unlock(&self->lock);
  self->task(self->context, part);
  pthread_mutex_lock(&self->lock);
  if (++self->finished == self->parts) announce(self);
}

static void *help(void *argument);

static void start_children(pool *self, int parent, helper children[2]) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes)) return;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  cpu_set_t processors; /* later helpers inherit these */
  if (parent == 0 && radixlab_cpu_places(&processors))
    pthread_attr_setaffinity_np(&attributes, sizeof processors, &processors);
  for (int i = 0; i < 2; i++) {
    helper *child = &children[i];
    child->of = self;
    child->number = 2 * parent + 1 + i;
    child->running =
        child->number < self->threads && !pthread_create(&child->thread, &attributes, help, child);
  }
  pthread_attr_destroy(&attributes);
}

static void join_children(const helper children[2]) {
  for (int i = 0; i < 2; i++)
    if (children[i].running) pthread_join(children[i].thread, NULL);
}

static void *help(void *argument) {
  const helper *me = argument;
  pool *self = me->of;
  helper children[2] = {0};
  start_children(self, me->number, children);
  pthread_mutex_lock(&self->lock);
  while (!self->closing) work_or_wait(self);
  pthread_mutex_unlock(&self->lock);
  join_children(children);
  return NULL;
}

/* Helpers use the caller's stack, so it must not be cancelled. The program's signals are not for them. */
static void start_helpers(pool *self) {
  self->started = true;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &self->cancel_state);
  if (radixlab_cpu_nested()) return;
  sigset_t blocked, callers;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV); /* but a fault must still reach the program's handler */
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  start_children(self, 0, self->children);
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

void radixlab_pool_run(pool *self, int parts, pool_task *task, void *context) {
  if (parts == 1) {
    task(context, 0);
    return;
  }
  if (!self->started) start_helpers(self);
  pthread_mutex_lock(&self->lock);
  self->task = task;
  self->context = context;
  self->parts = parts;
  self->taken = self->finished = 0;
  announce(self);
  while (self->finished < parts) work_or_wait(self);
  pthread_mutex_unlock(&self->lock);
}

void radixlab_pool_close(pool *self) {
  if (!self->started) return;
  pthread_mutex_lock(&self->lock);
  self->closing = true;
  announce(self);
  pthread_mutex_unlock(&self->lock);
  join_children(self->children);
  pthread_cond_destroy(&self->changed);
  pthread_mutex_destroy(&self->lock);
  pthread_setcancelstate(self->cancel_state, NULL);
}
