/* Synthetic keys of scientific computing: particles in a grid, a graph's edges and a sparse matrix. */
#include "generator.h"

enum { GRID_BITS = 7, BLOBS = 8, LEAST_RADIUS = 16, RADII = 25 };

/* Bell-shaped about the blob's centre, as the mean of four 16-bit uniforms. No blob reaches past a wall. */
static inline uint64_t cell_on_axis(const uint64_t *blob, size_t axis, uint64_t word) {
  const uint64_t diameter = 2 * (LEAST_RADIUS + below(blob[3], RADII));
  const uint64_t edge = below(blob[axis], (1 << GRID_BITS) - diameter + 1);
  const uint64_t sum = (word & 0xffff) + (word >> 16 & 0xffff) + (word >> 32 & 0xffff) + (word >> 48);
  return edge + (sum * diameter >> 18);
}

void fill_cells(const generator *g, uint64_t first, uint64_t *out) {
  uint64_t choices[BATCH], words[BATCH], cells[BATCH] = {0};
  draw_batch(g->seed, 3, first, 32, choices);
  for (size_t axis = 0; axis < 3; axis++) {
    draw_batch(g->seed, axis, first, 64, words);
    for (size_t i = 0; i < BATCH; i++)
      cells[i] |= cell_on_axis(&g->constants[choices[i] % BLOBS * 4], axis, words[i]) << axis * GRID_BITS;
  }
  const int dropped = g->width < 32 ? 3 * GRID_BITS - (g->width - 1) : 0;
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_number(g->type, cells[i] >> dropped);
}

/* R-MAT (Chakrabarti, Zhan and Faloutsos) picks a quadrant of the adjacency matrix for each bit of the two
 * ends. A random byte decides, with Graph500's odds of 0.57, 0.19, 0.19 and 0.05 in 256ths. */
void fill_edges(const generator *g, uint64_t first, uint64_t *out) {
  enum { TOP_RIGHT = 146, BOTTOM_LEFT = 195, BOTTOM_RIGHT = 244, EDGES_A_VERTEX = 16 };
  const int half = g->width / 2, wanted = bits_to_number(g->count / EDGES_A_VERTEX);
  const int levels = wanted < half ? wanted : half;
  uint32_t sources[BATCH] = {0}, targets[BATCH] = {0};
  for (int level = 0; level < levels; level++) {
    if (level % 4 == 0) draw_batch(g->seed, (uint64_t)level / 4, first, 32, out);
    for (size_t i = 0; i < BATCH; i++) {
      const int byte = (int)((uint32_t)out[i] >> level % 4 * 8 & 0xff);
      const uint32_t bottom = byte >= BOTTOM_LEFT;
      sources[i] = 2 * sources[i] + bottom;
      targets[i] = 2 * targets[i] + ((byte >= TOP_RIGHT) ^ bottom ^ (byte >= BOTTOM_RIGHT));
    }
  }
  for (size_t i = 0; i < BATCH; i++)
    out[i] = key_of_pattern(g->type, (uint64_t)sources[i] << half | targets[i]);
}

/* Entries are drawn independently, so some repeat, as they do before a finite-element matrix is summed. */
void fill_coo(const generator *g, uint64_t first, uint64_t *out) {
  const int side_bits = g->width == 64 ? 20 : g->width / 2;
  const uint64_t last = low_bits(side_bits), reach = g->width < 32 ? last / 8 : 512;
  draw_batch(g->seed, 0, first, 64, out);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t row = out[i] & last;
    const uint64_t left = row > reach ? row - reach : 0, right = row + reach < last ? row + reach : last;
    out[i] = key_of_pattern(g->type, row << side_bits | (left + below(out[i], right - left + 1)));
  }
}
