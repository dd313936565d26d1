/* Preloaded, it makes every file system one that has no locks, as some clusters' are. */
#include <errno.h>

int fcntl(int descriptor, int command, ...);
int fcntl64(int descriptor, int command, ...);

static int refuse(int command) {
  enum { GET_FLAGS = 1 }; /* F_GETFD; <fcntl.h> would give both functions one name */
  if (command == GET_FLAGS) return 0;
  errno = ENOLCK;
  return -1;
}

int fcntl(int descriptor, int command, ...) { return (void)descriptor, refuse(command); }
int fcntl64(int descriptor, int command, ...) { return (void)descriptor, refuse(command); }
