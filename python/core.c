/* radixlab._core: runs one job on memory that arrives as DLPack capsules. The package chooses layouts,
 * allocates and finds the stream; this checks that each buffer fits the job. It also hands PyTorch and JAX
 * their native kernels. radixlab/_core.pyi has the calls.
 *
 * A capsule is borrowed and not consumed, so its own destructor releases the array. */
#include <Python.h>

#include "dlpack.h"
#include "fields.h"
#include "ndarray.h"
#include "pytorch/operators.h"
#include "xla.h"
#include <stdbool.h>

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

static bool read_job(PyObject *fields, radixlab_job *job) {
  int64_t field[JOB_FIELDS];
  for (int i = 0; i < JOB_FIELDS; i++) {
    PyObject *item = PyTuple_GetItem(fields, i);
    field[i] = item ? PyLong_AsSsize_t(item) : -1;
    if (field[i] == -1 && PyErr_Occurred()) return false;
  }
  *job = job_of_fields(field);
  return true;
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

/* None stands for a buffer that the job does not use. */
static bool read_buffer(PyObject *capsule, const radixlab_job *job, int buffer, span *found) {
  static const char *const names[BUFFERS] = {"keys",        "values",        "offsets",
                                             "sorted keys", "sorted values", "scratch"};
  const char *name = names[buffer];
  *found = (span){0};
  if (capsule != Py_None && !read_span(capsule, name, found)) return false;
  if (found->bytes < least_bytes(job, buffer)) return refuse(PyExc_ValueError, "%s: too short", name);
  if (!found->bytes) return true;
  if (buffer >= SORTED_KEYS && found->read_only) return refuse(PyExc_ValueError, "%s: read-only", name);
  const int type = found->device_type;
  const bool reachable = job->memory == RADIXLAB_GPU_MEMORY
                             ? type == DLPACK_CUDA || type == DLPACK_CUDA_MANAGED
                             : type == DLPACK_CPU || type == DLPACK_CUDA_HOST;
  return reachable || refuse(PyExc_ValueError, "%s: on another kind of device than the sort", name);
}

static bool has_arguments(const char *function, Py_ssize_t given, Py_ssize_t wanted) {
  return given == wanted || refuse(PyExc_TypeError, "%s: wrong number of arguments", function);
}

static PyObject *scratch_bytes(PyObject *Py_UNUSED(module), PyObject *fields) {
  radixlab_job job;
  if (!read_job(fields, &job)) return NULL;
  size_t bytes = 0;
  const radixlab_status status = radixlab_scratch_bytes(NULL, &job, &bytes);
  return status ? raise_status(status) : PyLong_FromSize_t(bytes);
}

static PyObject *sort(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
  radixlab_job job;
  if (!has_arguments("sort", count, 2 + BUFFERS) || !read_job(arguments[0], &job)) return NULL;
  job.stream = PyLong_AsVoidPtr(arguments[1]);
  if (!job.stream && PyErr_Occurred()) return NULL;

  char *buffers[BUFFERS];
  span found;
  for (int i = 0; i < BUFFERS; i++) {
    if (!read_buffer(arguments[2 + i], &job, i, &found)) return NULL;
    buffers[i] = found.start;
  }
  place_buffers(&job, buffers);
  job.scratch = found.start;
  job.scratch_bytes = found.bytes;

  PyThreadState *thread = PyEval_SaveThread();
  const radixlab_status status = radixlab_sort(NULL, &job);
  PyEval_RestoreThread(thread);
  return status ? raise_status(status) : Py_NewRef(Py_None);
}

static PyObject *sort_ndarray(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
  if (!has_arguments("sort_ndarray", count, 4)) return NULL;
  const long options = PyLong_AsLong(arguments[2]);
  const int descending = PyObject_IsTrue(arguments[3]);
  radixlab_job job;
  if (PyErr_Occurred()) return NULL;
  if (!job_of_ndarrays(arguments[0], arguments[1], options, &job))
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_False);
  job.order = descending ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
  radixlab_status status = radixlab_scratch_bytes(NULL, &job, &job.scratch_bytes);
  if (status) return raise_status(status);
  job.scratch = malloc(job.scratch_bytes + 1);
  if (!job.scratch) return PyErr_NoMemory();
  PyThreadState *thread = PyEval_SaveThread();
  status = radixlab_sort(NULL, &job);
  PyEval_RestoreThread(thread);
  free(job.scratch);
  return status ? raise_status(status) : Py_NewRef(Py_True);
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

static PyObject *register_torch(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
  const char *failure = register_torch_kernels();
  return failure ? PyErr_Format(PyExc_ImportError, "%s; it needs 2.10 or later", failure)
                 : Py_NewRef(Py_None);
}

static PyObject *xla_handler(PyObject *Py_UNUSED(module), PyObject *gpu) {
  return PyCapsule_New((void *)(gpu == Py_True ? sort_for_xla_on_gpu : sort_for_xla_on_cpu), NULL, NULL);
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

static PyMethodDef functions[] = {
    {"scratch_bytes", scratch_bytes, METH_O, NULL},
    {"sort", (PyCFunction)(void (*)(void))sort, METH_FASTCALL, NULL},
    {"overlap", (PyCFunction)(void (*)(void))overlap, METH_FASTCALL, NULL},
    {"sort_ndarray", (PyCFunction)(void (*)(void))sort_ndarray, METH_FASTCALL, NULL},
    {"require_gpu", require_gpu, METH_NOARGS, NULL},
    {"register_torch", register_torch, METH_NOARGS, NULL},
    {"xla_handler", xla_handler, METH_O, NULL},
    {0}};
static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)add_constants},
#ifdef Py_GIL_DISABLED
                                   {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
                                   {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "radixlab._core", .m_methods = functions,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
