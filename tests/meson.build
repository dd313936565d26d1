subdir('shim')
subdir('cpu')
