/* Replays the fuzzing corpus: each file whole, cut at every length, and with seeded changes to single bytes.
 */
#include "fuzz_readers.h"
#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 4096, CHANGES = 1500 };

static void replay(const uint8_t *data, size_t size) {
  static const char awkward[] = "0123456789\"',;.\t \n\r#-e\xff";
  for (size_t cut = 0; cut <= size; cut++) LLVMFuzzerTestOneInput(data, cut);
  uint64_t state = size;
  for (int i = 0; size && i < CHANGES; i++) {
    uint8_t changed[LONGEST];
    memcpy(changed, data, size);
    for (int k = 0; k < 2; k++) {
      state = state * UINT64_C(6364136223846793005) + 1;
      changed[(state >> 48) % size] = (uint8_t)awkward[(state >> 32) % sizeof awkward];
    }
    LLVMFuzzerTestOneInput(changed, size);
  }
}

int main(void) {
  glob_t found;
  if (glob("corpus/*", 0, NULL, &found) != 0) return 1;
  for (size_t i = 0; i < found.gl_pathc; i++) {
    uint8_t data[LONGEST];
    FILE *stream = fopen(found.gl_pathv[i], "rb");
    if (!stream) return 1;
    const size_t size = fread(data, 1, sizeof data, stream);
    fclose(stream);
    fprintf(stderr, "%s\n", found.gl_pathv[i]);
    replay(data, size);
  }
  globfree(&found);
  return 0;
}
