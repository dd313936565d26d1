#include "provenance.h"
#include "build_commit.h"
#include "build_settings.h"
#include "checksum.h"
#include "columns.h"
#include "messages.h"
#include "rows.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *why_build_cannot_time(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || BUILD_INSTRUMENTED
  return "a sanitizer or coverage build";
#elif !defined(__OPTIMIZE__) || !BUILD_OPTIMIZED
  return "a debug build";
#else
  return NULL;
#endif
}

/* The program, which holds the library, and the plugins. */
static uint64_t build_fingerprint(void) {
  uint64_t sum = checksum_file(0, "/proc/self/exe");
  for (size_t i = 0; plugin_path(i); i++) sum = checksum_file(sum, plugin_path(i));
  return sum;
}

static uint64_t plan_fingerprint(const plan *p) {
  uint64_t sum = 0;
  for (size_t i = 0; i < p->count; i++) {
    char *columns = case_columns(&p->cases[i]);
    sum = checksum_text(sum, columns);
    free(columns);
  }
  return sum;
}

static void put(FILE *to, const char *key, const char *value) {
  if (!value || !*value) return;
  put_text(to, key, ',');
  put_text(to, value, '\n');
}

static void put_count(FILE *to, const char *key, uint64_t value) {
  fprintf(to, "%s,%" PRIu64 "\n", key, value);
}

/* The prefix keeps a spreadsheet from reading it as a number. */
static void put_sum(FILE *to, const char *key, uint64_t value) {
  fprintf(to, "%s,x%016" PRIx64 "\n", key, value);
}

static void put_build(FILE *to) {
  put(to, "version", radixlab_version());
  put(to, "commit", BUILD_COMMIT);
  put_sum(to, "build", build_fingerprint());
  put(to, "c_compiler", BUILD_C_COMPILER);
  put(to, "c_flags", BUILD_C_FLAGS);
  put(to, "cuda_compiler", BUILD_CUDA_COMPILER);
  put(to, "cuda_flags", BUILD_CUDA_FLAGS);
}

/* Of the libraries behind the sorts. put_hardware() writes cub_version. */
static void put_versions(FILE *to) {
  for (size_t i = 0; i < radixlab_impl_count(); i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    if (strcmp(impl->name, "cub") != 0) put(to, phrase_of("%s_version", impl->name).text, impl->version);
  }
}

static void put_hardware(FILE *to, const machine *m) {
  put(to, "cpu", m->cpu);
  put_count(to, "cpu_threads", (uint64_t)m->cpu_threads);
  if (!m->has_gpu) return;
  put(to, "gpu", m->gpu.name);
  put_count(to, "gpu_sm_count", (uint64_t)m->gpu.multiprocessors);
  put_count(to, "gpu_memory_bytes", m->gpu.memory_bytes);
  put_count(to, "gpu_sm_mhz", (uint64_t)m->gpu.sm_mhz);
  put_count(to, "gpu_memory_mhz", (uint64_t)m->gpu.memory_mhz);
  put(to, "driver", m->driver);
  put(to, "cub_version", m->gpu.cub_version);
  if (m->copy_bytes_per_s > 0) put_count(to, "copy_bytes_per_s", (uint64_t)m->copy_bytes_per_s);
}

/* The second file's keys end in _2, and so on. */
static void put_input(FILE *to, const input_keys *input, size_t index) {
  char suffix[24] = "", key[48];
  if (index) snprintf(suffix, sizeof suffix, "_%zu", index + 1);
  snprintf(key, sizeof key, "input%s", suffix);
  put(to, key, input->name);
  snprintf(key, sizeof key, "input_checksum%s", suffix);
  put(to, key, input->checksum);
  /* One file gives other keys with another --column, --skip or --type. */
  snprintf(key, sizeof key, "input_keys%s", suffix);
  put_sum(to, key, checksum_bytes(0, input->keys, input->count * radixlab_key_bytes(input->key_type)));
}

void provenance_write(const provenance *run, FILE *to) {
  char date[32];
  struct tm now;
  strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &now));
  fputs("key,value\n", to);
  put_count(to, "schema", SCHEMA);
  put(to, "machine", run->plan->machine->name);
  put(to, "date", date);
  put(to, "command", run->command);
  put_count(to, "seed", run->plan->seed);
  if (run->plan->shared_kib) put_count(to, "shared_kib", (uint64_t)run->plan->shared_kib);
  put_build(to);
  put_hardware(to, run->plan->machine);
  put_versions(to);
  put(to, "shard", run->shard);
  for (size_t i = 0; i < run->input_count; i++) put_input(to, &run->inputs[i], i);
  if (run->input_count && run->inputs->shuffled) put_count(to, "shuffled", 1);
  put_sum(to, "plan", plan_fingerprint(run->plan));
  put_count(to, "cases", run->plan->count);
}

typedef struct lookup {
  const char *key;
  char *values;
} lookup;

/* Joins the values of a key and of its numbered twins. */
static bool collect(const row *r, void *context) {
  lookup *wanted = context;
  const size_t length = strlen(wanted->key);
  if (r->count < 2 || strncmp(r->fields[0], wanted->key, length) != 0) return true;
  const char *rest = r->fields[0] + length;
  if (rest[strspn(rest, "_0123456789")]) return true;
  char *joined = format_text("%s%s%s", wanted->values, *wanted->values ? " " : "", r->fields[1]);
  free(wanted->values);
  wanted->values = joined;
  return true;
}

static char *value_in(FILE *file, const char *key) {
  lookup wanted = {key, or_die(strdup(""))};
  read_rows(file, OPEN_ROW_IS_WHOLE, collect, &wanted);
  return wanted.values;
}

void provenance_require_same(const provenance *run, FILE *recorded, const char *folder) {
  static const struct {
    const char *key, *meaning;
  } fixed[] = {{"schema", "by a release with other columns"},
               {"machine", "on another machine"},
               {"cpu", "on another machine"},
               {"cpu_threads", "on another machine"},
               {"driver", "with another driver"},
               {"build", "by another build"},
               {"seed", "with another seed"},
               {"shared_kib", "with another --shared-kib"},
               {"shard", "as another shard"},
               {"input_checksum", "on other input"},
               {"shuffled", "on other input"},
               {"input_keys", "on other keys of that input"},
               {"plan", "with other cases"}};
  char *text = NULL;
  size_t size = 0;
  FILE *current = or_die(open_memstream(&text, &size));
  provenance_write(run, current);
  fclose(current);
  current = or_die(fmemopen(text, size, "r"));
  for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
    char *then = value_in(recorded, fixed[i].key), *now = value_in(current, fixed[i].key);
    if (strcmp(then, now) != 0)
      die(EXIT_USAGE, "cannot resume %s: it was begun %s (%s was '%s' and is '%s'), as: %s", folder,
          fixed[i].meaning, fixed[i].key, then, now, value_in(recorded, "command"));
    free(then);
    free(now);
  }
  fclose(current);
  free(text);
}

/* --input=/home/me/keys.npy becomes --input=keys.npy, but a shard such as 2/8 stays. */
static char *without_folders(const char *argument) {
  size_t flag = 0, end = strlen(argument);
  if (argument[0] == '-' && strchr(argument, '/'))
    flag = argument[1] == '-' ? strcspn(argument, "=/") + 1 : 2;
  const char *value = argument + flag;
  if (*value != '/' && !value[strspn(value, "0123456789/")]) return or_die(strdup(argument));
  while (end > flag && argument[end - 1] == '/') end--;
  size_t start = end;
  while (start > flag && argument[start - 1] != '/') start--;
  return format_text("%.*s%.*s", (int)flag, argument, (int)(end - start), argument + start);
}

static void put_shell_word(FILE *to, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/:=+^@%";
  const bool quoted = !*word || word[strspn(word, plain)];
  fputs(quoted ? " '" : " ", to);
  for (; *word; word++) {
    if (*word == '\'') fputs("'\\'", to);
    fputc(*word, to);
  }
  if (quoted) fputc('\'', to);
}

char *publishable_command(int argc, char **argv) {
  char *text = NULL;
  size_t size = 0;
  FILE *to = or_die(open_memstream(&text, &size));
  fputs(argv[0], to);
  for (int i = 1; i < argc; i++) {
    char *word = without_folders(argv[i]);
    put_shell_word(to, word);
    free(word);
  }
  fclose(to);
  return text;
}
