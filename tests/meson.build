subdir('shim')
subdir('cpu')
subdir('files')
