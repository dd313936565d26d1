#include "output_file.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Static, because a signal handler needs them. */
static char target[PATH_MAX], draft[PATH_MAX];
static volatile sig_atomic_t drafting;

static void remove_draft(void) {
  if (drafting) unlink(draft);
  drafting = 0;
}

static void remove_draft_and_die(int number) {
  remove_draft();
  signal(number, SIG_DFL);
  raise(number);
}

static void guard_draft(void) {
  static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGPIPE,
                              SIGALRM, SIGTERM, SIGXCPU, SIGUSR1, SIGUSR2};
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
    if (signal(fatal[i], remove_draft_and_die) == SIG_IGN) signal(fatal[i], SIG_IGN); /* as under nohup */
  signal(SIGXFSZ, SIG_IGN); /* so that a write past `ulimit -f` fails with a message */
  atexit(remove_draft);
}

/* Replaces the last part of a path, or all of it if the name is absolute. */
static bool replace_name(char path[PATH_MAX], const char *name) {
  const char *slash = strrchr(path, '/');
  const size_t kept = slash && *name != '/' ? (size_t)(slash + 1 - path) : 0, length = strlen(name);
  if (kept + length >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  memcpy(path + kept, name, length + 1);
  return true;
}

static bool is_in_proc(const char path[PATH_MAX]) {
  char folder[PATH_MAX];
  struct statfs system;
  memcpy(folder, path, PATH_MAX);
  return replace_name(folder, ".") && statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* Follows symbolic links, also to a file that does not exist yet, so that renaming keeps them. It stops in
 * /proc, whose links stand for open descriptors. */
static bool find_target(const char *path) {
  enum { MOST_LINKS = 40 };
  *target = '\0';
  if (!replace_name(target, path)) return false;
  for (int links = 0; links < MOST_LINKS; links++) {
    char next[PATH_MAX];
    const ssize_t length = is_in_proc(target) ? -1 : readlink(target, next, sizeof next - 1);
    if (length < 0) return true;
    next[length] = '\0';
    if (!replace_name(target, next)) return false;
  }
  errno = ELOOP;
  return false;
}

/* Sharing one of our descriptors, rather than opening its file again, keeps the shell's offset and >>. */
static int open_directly(const struct stat *status) {
  char *end = NULL;
  const int descriptor = (int)strtol(basename(target), &end, 10);
  struct stat own;
  if (!*end && is_in_proc(target) && fstat(descriptor, &own) == 0 && own.st_dev == status->st_dev &&
      own.st_ino == status->st_ino)
    return dup(descriptor);
  return open(target, O_WRONLY | O_CLOEXEC);
}

/* Only root may give a file away, and some file systems have no modes: then the draft stays private. */
static void inherit_access(int descriptor, const struct stat *old) {
  const bool same_group =
      fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
  fchmod(descriptor, old->st_mode & (same_group ? 0777 : 0707));
}

static int open_draft(const struct stat *old) {
  if (old && access(target, W_OK) != 0) return -1; /* renaming would get around a read-only file */
  memcpy(draft, target, PATH_MAX);
  if (!replace_name(draft, ".radixlab-XXXXXX")) return -1;
  guard_draft();
  drafting = 1; /* before the file exists, so that no signal can fall between the two */
  const int descriptor = mkostemp(draft, O_CLOEXEC);
  drafting = descriptor >= 0;
  if (descriptor < 0) return -1;
  const mode_t mask = umask(0);
  umask(mask);
  if (old)
    inherit_access(descriptor, old);
  else
    fchmod(descriptor, 0666 & ~mask);
  return descriptor;
}

FILE *output_open(const char *path) {
  struct stat status;
  if (!find_target(path)) return NULL;
  const bool exists = stat(target, &status) == 0;
  if (!exists && (errno != ENOENT || !*basename(target))) return NULL;
  const bool direct = exists && (!S_ISREG(status.st_mode) || is_in_proc(target));
  const int descriptor = direct ? open_directly(&status) : open_draft(exists ? &status : NULL);
  return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

bool output_commit(FILE *stream) {
  int error = 0;
  if (fflush(stream) != 0 || (drafting && fsync(fileno(stream)) != 0)) error = errno;
  if (fclose(stream) != 0 && !error) error = errno;
  if (!error && drafting && rename(draft, target) != 0) error = errno;
  if (error) remove_draft();
  drafting = 0;
  errno = error;
  return !error;
}
