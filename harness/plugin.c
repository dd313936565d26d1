/* --plugin: sorts from a shared object join the registry. */
#include "messages.h"
#include "options.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLUGINS = 64, OPTION_PLUGIN = 0x7000 };

static const char *paths[MOST_PLUGINS];
static size_t loaded;
static size_t built_in = SIZE_MAX; /* sorts in the registry before the first plugin */

const char *plugin_path(size_t index) { return index < loaded ? paths[index] : NULL; }

bool is_plugin(const radixlab_impl *impl) {
  for (size_t i = built_in; i < radixlab_impl_count(); i++)
    if (radixlab_impl_at(i) == impl) return true;
  return false;
}

/* An older plugin's descriptor is shorter than ours. A copy padded with zeros lets the program read any
 * member. */
static const radixlab_impl *widened(const radixlab_impl *impl) {
  if (impl->size < offsetof(radixlab_impl, explain) || impl->size >= sizeof *impl) return impl;
  radixlab_impl *copy = memcpy(or_die(calloc(1, sizeof *copy)), impl, impl->size);
  copy->size = sizeof *copy;
  return copy;
}

static void load_plugin(const char *path) {
  if (loaded == MOST_PLUGINS) die(EXIT_USAGE, "--plugin: at most %d plugins can be loaded", MOST_PLUGINS);
  /* Without a slash dlopen would search the library path and not this folder. */
  char *file = format_text("%s%s", strchr(path, '/') ? "" : "./", path);
  void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  free(file);
  if (!library) die(EXIT_USAGE, "--plugin: %s", dlerror());

  const radixlab_impl *const *(*entry)(void) = NULL;
  *(void **)&entry = dlsym(library, "radixlab_plugin");
  if (!entry) die(EXIT_USAGE, "--plugin: %s does not export radixlab_plugin()", path);
  const radixlab_impl *const *impls = entry();
  if (!impls || !*impls) die(EXIT_USAGE, "--plugin: %s offers no implementation", path);
  if (!loaded) built_in = radixlab_impl_count();
  for (; *impls; impls++)
    if (radixlab_register(widened(*impls))) die(EXIT_USAGE, "--plugin: %s: %s", path, radixlab_last_error());
  paths[loaded++] = path;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  (void)state;
  if (key != OPTION_PLUGIN) return ARGP_ERR_UNKNOWN;
  load_plugin(argument);
  return 0;
}

static const struct argp_option options[] = {
    {"plugin", OPTION_PLUGIN, "FILE.so", 0, "Add the sorts of a shared object; may be repeated", 0}, {0}};

const struct argp plugin_argp = {.options = options, .parser = parse_option};
