#include "memory.h"
#include "messages.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* SIZE_MAX if the file is missing, or says "max". */
static size_t number_in_file(const char *path) {
  char text[32] = "";
  FILE *file = fopen(path, "re");
  if (!file) return SIZE_MAX;
  const size_t number = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
  fclose(file);
  return number ? number : SIZE_MAX;
}

/* Goes on past missing folders: a container may have its own group mounted as the top one. */
static size_t limit_from_group_up(const char *mount, const char *hierarchy, char *group, const char *name) {
  size_t limit = SIZE_MAX;
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    *end = '\0';
    char *path = format_text("%s%s%s/%s", mount, hierarchy, group, name);
    limit = least(limit, number_in_file(path));
    free(path);
  }
  return limit;
}

size_t control_group_limit(const char *membership_path, const char *mount_path) {
  size_t limit = SIZE_MAX, capacity = 0;
  FILE *membership = fopen(membership_path, "re");
  if (!membership) return limit;
  char *line = NULL;
  while (getline(&line, &capacity, membership) > 0) {
    char *group = line; /* a line is "number:controllers:group", with no controllers in v2 */
    strsep(&group, ":");
    const char *controllers = strsep(&group, ":");
    if (group && !*controllers)
      limit = least(limit, limit_from_group_up(mount_path, "", group, "memory.max"));
    else if (group && strstr(controllers, "memory"))
      limit = least(limit, limit_from_group_up(mount_path, "/memory", group, "memory.limit_in_bytes"));
  }
  free(line);
  fclose(membership);
  return limit;
}

size_t memory_limit(void) {
  static size_t limit;
  if (limit) return limit;
  const size_t group = control_group_limit("/proc/self/cgroup", "/sys/fs/cgroup");
  /* The group also pays for the program itself, its page tables and a sort's scratch. */
  const size_t overhead = least(((size_t)16 << 20) + group / 32, group / 2);
  limit = least(group - overhead, (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE));
  return limit;
}
