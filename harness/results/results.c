#include "results.h"
#include "columns.h"
#include "messages.h"
#include "resume.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void results_sync(const results *r, FILE *file) {
  if (fflush(file) || ferror(file) || (fdatasync(fileno(file)) && errno != EINVAL))
    die(EXIT_MACHINE, "cannot write the results in %s: %s%s", r->folder, strerror(errno),
        errno == EFBIG ? " (see ulimit -f)" : "");
}

void results_save(results *r, plan *p) {
  /* The worker goes on meanwhile, so the rows are chosen once. */
  size_t *fresh = or_die(calloc(p->count + 1, sizeof *fresh)), count = 0;
  for (size_t i = 0; i < p->count; i++)
    if (!p->cases[i].written && p->cases[i].outcome->finished) fresh[count++] = i;
  for (size_t i = 0; i < count; i++) put_samples(r->samples, &p->cases[fresh[i]]);
  if (count) results_sync(r, r->samples);
  for (size_t i = 0; i < count; i++) {
    put_summary(r->summary, &p->cases[fresh[i]]);
    p->cases[fresh[i]].written = true;
  }
  if (count) results_sync(r, r->summary);
  free(fresh);
}

FILE *results_file(const results *r, const char *name, const char *mode) {
  char *path = format_text("%s/%s", r->folder, name);
  FILE *file = fopen(path, mode);
  if (!file) die(status_of_errno(), "cannot open %s: %s", path, strerror(errno));
  free(path);
  return file;
}

static void make_folders(const char *folder) {
  char *path = format_text("%s/", folder);
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(path, 0777) && errno != EEXIST)
      die(status_of_errno(), "cannot create %s: %s", path, strerror(errno));
    *slash = '/';
  }
  free(path);
}

/* A record lock holds across a cluster's NFS, is not passed on to the worker, and ends with the process. */
static void lock(const results *r) {
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (fcntl(fileno(r->summary), F_SETLK, &whole) == 0) return;
  if (errno == EACCES || errno == EAGAIN) die(EXIT_USAGE, "another run is writing to %s", r->folder);
  die(EXIT_MACHINE, "cannot lock %s against other runs (%s): name a folder on a file system that has locks",
      r->folder, strerror(errno));
}

static bool is_empty(FILE *file) { return fgetc(file) == EOF; }

static void empty(const results *r, FILE *file) {
  rewind(file);
  if (ftruncate(fileno(file), 0))
    die(EXIT_MACHINE, "cannot replace the results in %s: %s", r->folder, strerror(errno));
}

static void discard(const results *r, const char *name) {
  char *path = format_text("%s/%s", r->folder, name);
  if (unlink(path) && errno != ENOENT) die(EXIT_MACHINE, "cannot remove %s: %s", path, strerror(errno));
  free(path);
}

/* The summary's header comes last: a folder that has it has the rest. */
static void begin(const results *r, const provenance *run) {
  discard(r, "winners.csv");
  empty(r, r->summary);
  empty(r, r->samples);
  FILE *description = results_file(r, "machine.csv", "we");
  provenance_write(run, description);
  results_sync(r, description);
  fclose(description);
  put_samples_header(r->samples);
  results_sync(r, r->samples);
  put_summary_header(r->summary);
  results_sync(r, r->summary);
}

/* Whether the file is absent or empty, or starts as radixlab's own would. A torn header is a start too. */
static bool may_replace(const char *path, const char *header) {
  struct stat about;
  if (stat(path, &about) || !S_ISREG(about.st_mode)) return true;
  char start[64] = "";
  FILE *file = fopen(path, "re");
  if (!file) return false;
  const size_t length = fread(start, 1, strlen(header), file);
  fclose(file);
  return memcmp(start, header, length) == 0;
}

/* --overwrite is for radixlab's results, and not for whatever has the same name. */
static void refuse_foreign_files(const char *folder, if_present policy) {
  static const char *const files[][2] = {{"summary.csv", "schema,op,impl,"},
                                         {"samples.csv", "schema,op,impl,"},
                                         {"machine.csv", "key,value\nschema,"},
                                         {"winners.csv", "impl,key_type,value_type,n,block"},
                                         {"python.csv", "library,"}};
  const size_t count =
      sizeof files / sizeof *files - (policy != OVERWRITE); /* only that touches python.csv */
  for (size_t i = 0; i < count; i++) {
    char *path = format_text("%s/%s", folder, files[i][0]);
    if (!may_replace(path, files[i][1]))
      die(EXIT_USAGE, "%s is not as radixlab wrote it, and would be lost: move it, or name another folder",
          path);
    free(path);
  }
}

static bool has_file(const char *folder, const char *name) {
  char *path = format_text("%s/%s", folder, name);
  struct stat about;
  const bool found = !stat(path, &about) && about.st_size > 0;
  free(path);
  return found;
}

/* Without a summary.csv beside them, these two are not from a run in this folder. But a run that was stopped
 * as it began may have left its machine.csv. */
static void refuse_stray_files(const char *folder, if_present policy) {
  if (policy == OVERWRITE || has_file(folder, "summary.csv")) return;
  const bool winners = has_file(folder, "winners.csv");
  if (winners || (policy == REFUSE && has_file(folder, "machine.csv")))
    die(EXIT_USAGE, "%s already holds a %s: name another folder, or replace it with --overwrite", folder,
        winners ? "winners.csv" : "machine.csv");
}

results results_open(const char *folder, if_present policy, const provenance *run, plan *p) {
  results r = {.folder = folder};
  refuse_foreign_files(folder, policy);
  refuse_stray_files(folder, policy);
  signal(SIGXFSZ, SIG_IGN); /* so that a write past `ulimit -f` fails with a message */
  make_folders(folder);
  r.summary = results_file(&r, "summary.csv", "a+e");
  lock(&r);
  r.samples = results_file(&r, "samples.csv", "a+e");
  const bool begun = !is_empty(r.summary);
  if (policy == REFUSE && (begun || !is_empty(r.samples)))
    die(EXIT_USAGE,
        "%s already holds results: name another folder, replace them with --overwrite, or complete an "
        "interrupted run with --resume",
        folder);
  if (policy == RESUME && begun) {
    FILE *description = results_file(&r, "machine.csv", "re");
    provenance_require_same(run, description, folder);
    fclose(description);
    resume_rows(folder, r.summary, r.samples, p);
  } else {
    if (policy == OVERWRITE) discard(&r, "python.csv");
    begin(&r, run);
  }
  return r;
}

void results_close(results *r) {
  fclose(r->samples);
  fclose(r->summary);
}
