/* Synthetic keys of two graphics workloads: building a bounding-volume hierarchy, and Gaussian splatting. */
#include "generator.h"

enum { AXIS_BITS = 21, CLUSTERS = 128, WIDEST_RADIUS_BITS = 18 };
_Static_assert(4 * CLUSTERS <= BATCH, "a cluster takes four constants: its centre and its radius");

/* Moves bit k of a 21-bit number to bit 3k. */
static inline uint64_t every_third_bit(uint64_t x) {
  x = (x | x << 32) & UINT64_C(0x001f00000000ffff);
  x = (x | x << 16) & UINT64_C(0x001f0000ff0000ff);
  x = (x | x << 8) & UINT64_C(0x100f00f00f00f00f);
  x = (x | x << 4) & UINT64_C(0x10c30c30c30c30c3);
  return (x | x << 2) & UINT64_C(0x1249249249249249);
}

/* Bell-shaped about the cluster's centre, which stays far enough from the walls that no point is clipped. */
static inline uint64_t coordinate(const uint64_t *cluster, size_t axis, uint64_t word) {
  const uint64_t side = UINT64_C(1) << AXIS_BITS, margin = UINT64_C(1) << WIDEST_RADIUS_BITS;
  const uint64_t centre = margin + below(cluster[axis], side - 2 * margin), radius = margin >> cluster[3] % 4;
  const uint64_t bell = (word % side + (word >> AXIS_BITS) % side + (word >> 2 * AXIS_BITS) % side) / 3;
  return centre - radius + (bell * 2 * radius >> AXIS_BITS);
}

void fill_morton(const generator *g, uint64_t first, uint64_t *out) {
  uint64_t choices[BATCH], words[BATCH], codes[BATCH] = {0};
  draw_batch(g->seed, 3, first, 32, choices);
  for (size_t axis = 0; axis < 3; axis++) {
    draw_batch(g->seed, axis, first, 64, words);
    for (size_t i = 0; i < BATCH; i++)
      codes[i] |= every_third_bit(coordinate(&g->constants[choices[i] % CLUSTERS * 4], axis, words[i]))
                  << axis;
  }
  const int dropped = 3 * (AXIS_BITS - g->width / 3);
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_pattern(g->type, codes[i] >> dropped);
}

/* A screen of 1920 by 1080 pixels in tiles of 16 by 16. */
enum { TILES_ACROSS = 120, TILES_DOWN = 68, TILE_BITS = 13 };

/* Where a run of tiles starts, from 24 random bits: more often near the middle of the screen. */
static inline uint64_t first_tile(uint64_t bits, uint64_t tiles, uint64_t run) {
  return (bits % 4096 + bits / 4096 % 4096) * (tiles - run + 1) / 8192;
}

static inline uint64_t splat_key(const generator *g, uint64_t tile, uint64_t depth) {
  if (g->width == 64) return tile << 32 | depth;
  /* The depth keeps its leading bits, less the sign, which is always clear. */
  return key_of_pattern(g->type, (tile << (32 - TILE_BITS) | depth >> (TILE_BITS - 1)) >> (32 - g->width));
}

/* As in a rasteriser, each splat emits one key for every tile that it covers, all with its depth. */
void fill_splat(const generator *g, uint64_t first, uint64_t *out) {
  uint64_t shapes[BATCH], depths[BATCH];
  draw_batch(g->seed, 0, first, 64, shapes);
  draw_batch(g->seed, 1, first, 32, depths);
  for (size_t splat = 0, i = 0; i < BATCH; splat++) {
    const uint64_t shape = shapes[splat], across = 1 + shape % 4, down = 1 + shape / 4 % 4;
    const uint64_t left = first_tile(shape >> 8, TILES_ACROSS, across);
    const uint64_t top = first_tile(shape >> 32, TILES_DOWN, down);
    const double u = unit_real(depths[splat] << 32);
    const uint64_t depth = real_to_bits(RADIXLAB_F32, 0.2 + 99.8 * (u * u));
    for (uint64_t y = top; y < top + down; y++)
      for (uint64_t x = left; x < left + across && i < BATCH; x++)
        out[i++] = splat_key(g, y * TILES_ACROSS + x, depth);
  }
}
