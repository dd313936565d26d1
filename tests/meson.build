subdir('shim')
subdir('cpu')
subdir('files')
subdir('report')
