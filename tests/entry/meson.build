test('entry scripts', python, args: files('test_entry.py'), suite: 'scripts')
test('toolchain', python, args: files('test_toolchain.py'), suite: 'scripts', timeout: 120)
test('CI', python, args: ['-B', files('test_ci.py')], env: {'NVCC': have_gpu ? nvcc.full_path() : ''}, suite: 'scripts',
     timeout: 300)
