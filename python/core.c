/* radixlab._core: runs one job on memory that arrives as DLPack capsules. The package chooses layouts,
 * allocates and finds the stream; this checks that each buffer fits the job. radixlab/_core.pyi has the
 * calls.
 *
 * A capsule is borrowed and not consumed, so its own destructor releases the array. */
#include <Python.h>

#include "dlpack.h"
#include "radixlab.h"
#include <stdbool.h>

/* The fields of radixlab._job.Job, in its order. */
enum {
  GPU,
  THREADS,
  KEY_TYPE,
  COUNT,
  ROW_LENGTH,
  VALUE_BYTES,
  DESCENDING,
  OPTIONS,
  BEGIN_BIT,
  END_BIT,
  SEGMENT_COUNT,
  OFFSET_BYTES,
  HAS_ENDS,
  FIRST,
  K,
  JOB_FIELDS
};

typedef struct span {
  char *start;
  size_t bytes;
  int device_type;
  bool read_only;
} span;

static bool refuse(PyObject *kind, const char *format, const char *name) {
  PyErr_Format(kind, format, name);
  return false;
}

static PyObject *raise_status(radixlab_status status) {
  const bool bad_argument = status == RADIXLAB_INVALID || status == RADIXLAB_UNSUPPORTED;
  PyObject *kind = status == RADIXLAB_NO_MEMORY ? PyExc_MemoryError : PyExc_RuntimeError;
  return PyErr_Format(bad_argument ? PyExc_ValueError : kind, "radixlab: %s", radixlab_last_error());
}

static radixlab_value_type word_type(Py_ssize_t bytes) {
  return bytes == 4 ? RADIXLAB_VALUES_U32 : bytes == 8 ? RADIXLAB_VALUES_U64 : RADIXLAB_NO_VALUES;
}

static bool read_job(PyObject *fields, radixlab_job *job, const radixlab_impl **impl) {
  Py_ssize_t field[JOB_FIELDS];
  for (int i = 0; i < JOB_FIELDS; i++) {
    PyObject *item = PyTuple_GetItem(fields, i);
    field[i] = item ? PyLong_AsSsize_t(item) : -1;
    if (field[i] == -1 && PyErr_Occurred()) return false;
  }
  *impl = radixlab_default(field[GPU] ? RADIXLAB_GPU : RADIXLAB_CPU);
  *job = radixlab_job_init((radixlab_key_type)field[KEY_TYPE], field[COUNT]);
  job->threads = (int)field[THREADS];
  job->row_length = field[ROW_LENGTH];
  job->value_type = word_type(field[VALUE_BYTES]);
  job->order = field[DESCENDING] ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
  job->options = (unsigned)field[OPTIONS] | RADIXLAB_CONST_INPUT;
  job->begin_bit = (int)field[BEGIN_BIT];
  job->end_bit = (int)field[END_BIT];
  job->segment_count = field[SEGMENT_COUNT];
  job->offset_type = word_type(field[OFFSET_BYTES]);
  job->first = field[FIRST];
  job->k = field[K];
  /* Until the buffers are known, any pointer says which kind of segments the job has. */
  if (field[HAS_ENDS])
    job->begins = job->ends = job;
  else if (job->offset_type)
    job->offsets = job;
  return true;
}

static size_t result_count(const radixlab_job *job) {
  if (!(job->options & RADIXLAB_SELECT)) return job->count;
  if (job->offset_type) return job->k * job->segment_count;
  return job->k * (job->row_length ? job->count / job->row_length : 1);
}

static bool read_span(PyObject *capsule, const char *name, span *found) {
  const dlpack_tensor *tensor = NULL;
  found->read_only = false;
  if (PyCapsule_IsValid(capsule, "dltensor")) {
    tensor = PyCapsule_GetPointer(capsule, "dltensor");
  } else if (PyCapsule_IsValid(capsule, "dltensor_versioned")) {
    const dlpack_versioned *versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (versioned->major != DLPACK_MAJOR)
      return refuse(PyExc_BufferError, "%s: only version 1 of DLPack is known", name);
    tensor = &versioned->tensor;
    found->read_only = versioned->flags & DLPACK_READ_ONLY;
  } else {
    return refuse(PyExc_TypeError, "%s: not an unused DLPack capsule", name);
  }

  int64_t count = 1;
  bool contiguous = true;
  for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
    contiguous &= !tensor->strides || tensor->shape[axis] == 1 || tensor->strides[axis] == count;
    count *= tensor->shape[axis];
  }
  if (count && !contiguous) return refuse(PyExc_ValueError, "%s: not contiguous", name);
  if (count && !tensor->data) return refuse(PyExc_ValueError, "%s: the array has no memory of its own", name);
  found->start = count ? (char *)tensor->data + tensor->byte_offset : NULL;
  found->bytes = (size_t)count * tensor->type_bits * tensor->type_lanes / 8;
  found->device_type = tensor->device_type;
  return true;
}

/* One of a sort's buffers. None stands for one that the job does not use. */
typedef struct buffer {
  const char *name;
  size_t least_bytes;
  bool written;
} buffer;

static bool read_buffer(PyObject *capsule, buffer wanted, radixlab_device device, span *found) {
  *found = (span){0};
  if (capsule != Py_None && !read_span(capsule, wanted.name, found)) return false;
  if (found->bytes < wanted.least_bytes) return refuse(PyExc_ValueError, "%s: too short", wanted.name);
  if (!found->bytes) return true;
  if (wanted.written && found->read_only) return refuse(PyExc_ValueError, "%s: read-only", wanted.name);
  const int type = found->device_type;
  const bool reachable = device == RADIXLAB_GPU ? type == DLPACK_CUDA || type == DLPACK_CUDA_MANAGED
                                                : type == DLPACK_CPU || type == DLPACK_CUDA_HOST;
  return reachable || refuse(PyExc_ValueError, "%s: on another kind of device than the sort", wanted.name);
}

static bool has_arguments(const char *function, Py_ssize_t given, Py_ssize_t wanted) {
  return given == wanted || refuse(PyExc_TypeError, "%s: wrong number of arguments", function);
}

static PyObject *scratch_bytes(PyObject *Py_UNUSED(module), PyObject *fields) {
  radixlab_job job;
  const radixlab_impl *impl = NULL;
  if (!read_job(fields, &job, &impl)) return NULL;
  size_t bytes = 0;
  const radixlab_status status = radixlab_scratch_bytes(impl, &job, &bytes);
  return status ? raise_status(status) : PyLong_FromSize_t(bytes);
}

static PyObject *sort(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
  enum { KEYS, VALUES, OFFSETS, SORTED_KEYS, SORTED_VALUES, SCRATCH, BUFFERS };
  radixlab_job job;
  const radixlab_impl *impl = NULL;
  if (!has_arguments("sort", count, 2 + BUFFERS) || !read_job(arguments[0], &job, &impl)) return NULL;
  job.stream = PyLong_AsVoidPtr(arguments[1]);
  if (!job.stream && PyErr_Occurred()) return NULL;

  const size_t key = radixlab_key_bytes(job.key_type), value = radixlab_value_bytes(job.value_type);
  const size_t offset = radixlab_value_bytes(job.offset_type), results = result_count(&job);
  const buffer wanted[BUFFERS] = {
      [KEYS] = {"keys", job.count * key, false},
      [VALUES] = {"values", job.options & (RADIXLAB_ARGSORT | RADIXLAB_SELECT) ? 0 : job.count * value,
                  false},
      [OFFSETS] = {"offsets", (job.ends ? 2 * job.segment_count : job.segment_count + 1) * offset, false},
      [SORTED_KEYS] = {"sorted keys", job.options & RADIXLAB_ONLY_INDICES ? 0 : results * key, true},
      [SORTED_VALUES] = {"sorted values", results * value, true},
      [SCRATCH] = {"scratch", 0, true}};
  span spans[BUFFERS];
  for (int i = 0; i < BUFFERS; i++)
    if (!read_buffer(arguments[2 + i], wanted[i], impl->device, &spans[i])) return NULL;
  job.keys_in = spans[KEYS].start;
  job.values_in = spans[VALUES].start;
  if (job.offsets) job.offsets = spans[OFFSETS].start;
  if (job.ends && job.segment_count) {
    job.begins = spans[OFFSETS].start;
    job.ends = spans[OFFSETS].start + job.segment_count * offset;
  }
  job.keys = spans[SORTED_KEYS].start;
  job.values = spans[SORTED_VALUES].start;
  job.scratch = spans[SCRATCH].start;
  job.scratch_bytes = spans[SCRATCH].bytes;

  PyThreadState *thread = PyEval_SaveThread();
  const radixlab_status status = radixlab_sort(impl, &job);
  PyEval_RestoreThread(thread);
  return status ? raise_status(status) : Py_NewRef(Py_None);
}

static PyObject *overlap(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
  span a, b;
  if (!has_arguments("overlap", count, 2) || !read_span(arguments[0], "first", &a) ||
      !read_span(arguments[1], "second", &b))
    return NULL;
  const uintptr_t first = (uintptr_t)a.start, second = (uintptr_t)b.start;
  return PyBool_FromLong(first < second + b.bytes && second < first + a.bytes);
}

static PyObject *require_gpu(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
  const radixlab_status status = radixlab_available(radixlab_default(RADIXLAB_GPU));
  return status ? raise_status(status) : Py_NewRef(Py_None);
}

static int add_constants(PyObject *module) {
  for (int type = 0; type < RADIXLAB_KEY_TYPES; type++)
    if (PyModule_AddIntConstant(module, radixlab_key_name((radixlab_key_type)type), type)) return -1;
  const bool failed = PyModule_AddIntConstant(module, "ARGSORT", RADIXLAB_ARGSORT) ||
                      PyModule_AddIntConstant(module, "ONLY_INDICES", RADIXLAB_ONLY_INDICES) ||
                      PyModule_AddIntConstant(module, "NANS_LAST", RADIXLAB_NANS_LAST) ||
                      PyModule_AddIntConstant(module, "STABLE", RADIXLAB_STABLE) ||
                      PyModule_AddIntConstant(module, "SELECT", RADIXLAB_SELECT) ||
                      PyModule_AddIntConstant(module, "ALL_BITS", RADIXLAB_ALL_BITS) ||
                      PyModule_AddStringConstant(module, "VERSION", radixlab_version());
  return failed ? -1 : 0;
}

static PyMethodDef functions[] = {{"scratch_bytes", scratch_bytes, METH_O, NULL},
                                  {"sort", (PyCFunction)(void (*)(void))sort, METH_FASTCALL, NULL},
                                  {"overlap", (PyCFunction)(void (*)(void))overlap, METH_FASTCALL, NULL},
                                  {"require_gpu", require_gpu, METH_NOARGS, NULL},
                                  {0}};
static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)add_constants},
#ifdef Py_GIL_DISABLED
                                   {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
                                   {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "radixlab._core", .m_methods = functions,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
