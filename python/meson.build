# The Python package: for a wheel, or for the tests if this Python has its headers.
python_package = []
interpreter = import('python').find_installation(for_wheel ? '' : 'python3', required: for_wheel)
if interpreter.found()
  python_headers = interpreter.dependency(required: for_wheel)
  if python_headers.found() and cc.has_header('Python.h', dependencies: python_headers, required: for_wheel)
    module_sources = files('core.c', 'xla.c', 'pytorch/operators.cpp', 'pytorch/overrides.cpp', 'pytorch/ranks.cpp',
                           'pytorch/tensor.cpp')
    module_sources += have_gpu ? cuda_objects.process('pytorch/lines.cu') : []
    subdir('radixlab')
  endif
endif
