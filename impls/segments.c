/* Checks on segments in host memory. */
#include "segments.h"
#include "arguments.h"

radixlab_status radixlab_check_offsets(const radixlab_job *job) {
  if (!job->offsets) return RADIXLAB_OK;
  const buffer offsets = offsets_buffer(job);
  const radixlab_status status = radixlab_check_buffers(&offsets, 1);
  if (status) return status;
  size_t previous = 0;
  for (size_t i = 0; i <= job->segment_count; i++) {
    const size_t offset = job_offset(job, job->offsets, i);
    if (offset > job->count)
      return radixlab_fail(RADIXLAB_INVALID, "offsets[%zu] is %zu, and there are %zu keys", i, offset,
                           job->count);
    if (offset < previous)
      return radixlab_fail(RADIXLAB_INVALID, "offsets[%zu] is %zu, less than the %zu before it", i, offset,
                           previous);
    previous = offset;
  }
  return RADIXLAB_OK;
}
