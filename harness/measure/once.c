#include "once.h"
#include "messages.h"
#include "sample.h"
#include <stdio.h>

static radixlab_status sample_case(const plan *p, const bench_case *c, sample *result) {
  static workspace w; /* its buffers last until the process ends */
  w = (workspace){.machine = p->machine, .seed = p->seed};
  memory_need need = need_of(c, p->machine);
  radixlab_status status = workspace_admit(&w, &need);
  if (!status) status = size_up_case(c, p->seed);
  need = need_of(c, p->machine);
  finding input = {0};
  if (!status) status = workspace_admit(&w, &need);
  if (!status) status = workspace_reserve(&w, &need);
  if (!status) status = prepare_samples(&w, c, &input);
  if (status) return status;
  if (case_has_feature(c, RADIXLAB_NO_NANS) && workspace_has_nan(&w, c))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort NaNs, and the keys have some", c->name);
  return take_sample(&(sampler){&w, c, USES_ANY_STREAM, input.fingerprint, .marked = true}, result);
}

int run_once(const plan *p) {
  if (p->count != 1)
    return fail(
        EXIT_USAGE,
        "--once runs one case, and the options name %zu: give one --impl and one --n, or see --dry-run",
        p->count);
  const bench_case *c = p->cases;
  if (c->outcome->finished)
    return fail(c->outcome->status == CASE_UNSUPPORTED ? EXIT_USAGE : EXIT_MACHINE, "%s", c->outcome->reason);
  sample result = {0};
  const radixlab_status status = sample_case(p, c, &result);
  if (status) return fail_library(status);
  if (result.fault[0]) return fail(EXIT_WRONG, "wrong: %s: %s", case_text(c).text, result.fault);
  printf("%s: ran once, and the result is right\n", case_text(c).text);
  return EXIT_DONE;
}
