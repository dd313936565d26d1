/* The structs of XLA's foreign function interface, version 0.3, as far as the handler reads them. Their
 * layout is XLA's, so building needs no other package. */
#ifndef RADIXLAB_XLA_H
#define RADIXLAB_XLA_H

#include <stddef.h>
#include <stdint.h>

enum { XLA_MAJOR = 0, XLA_MINOR = 3 };
enum { XLA_METADATA = 1 };
enum { XLA_INVALID_ARGUMENT = 3, XLA_RESOURCE_EXHAUSTED = 8, XLA_INTERNAL = 13 };

typedef struct xla_version {
  size_t size;
  void *extension;
  int major, minor;
} xla_version;

/* With this in a frame, XLA only asks about the handler. */
typedef struct xla_extension {
  size_t size;
  int type;
  void *next;
  struct {
    size_t size;
    xla_version version;
    uint32_t traits;
  } * metadata;
} xla_extension;

typedef struct xla_error_request {
  size_t size;
  void *extension;
  const char *message;
  int code;
} xla_error_request;

typedef struct xla_stream_request {
  size_t size;
  void *extension, *context, *stream;
} xla_stream_request;

typedef struct xla_allocation {
  size_t size;
  void *extension, *context;
  size_t bytes, alignment;
  void *data;
} xla_allocation;

typedef struct xla_release {
  size_t size;
  void *extension, *context;
  size_t bytes;
  void *data;
} xla_release;

typedef struct xla_api {
  size_t size;
  void *extension;
  xla_version version;
  void *internal;
  void *(*new_error)(xla_error_request *);
  void *unused[3];
  void *(*get_stream)(xla_stream_request *);
  void *more_unused[4];
  void *(*allocate)(xla_allocation *);
  void *(*release)(xla_release *);
} xla_api;

typedef struct xla_buffer {
  size_t size;
  void *extension;
  int dtype;
  char *data;
  int64_t rank;
  const int64_t *shape;
} xla_buffer;

typedef struct xla_buffers {
  size_t size;
  void *extension;
  int64_t count;
  const int *types;
  xla_buffer **items;
} xla_buffers;

typedef struct xla_array {
  int dtype;
  size_t count;
  const void *data;
} xla_array;

typedef struct xla_frame {
  size_t size;
  xla_extension *extension;
  const xla_api *api;
  void *context;
  int stage;
  xla_buffers arguments, results;
  struct {
    size_t size;
    void *extension;
    int64_t count;
    const int *types;
    void *names;
    xla_array **items;
  } attributes;
} xla_frame;

/* The handlers that radixlab/_xla.py calls. Each returns null, or an error. */
void *sort_for_xla_on_cpu(xla_frame *frame);
void *sort_for_xla_on_gpu(xla_frame *frame);

#endif
