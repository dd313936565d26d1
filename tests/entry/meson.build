test('entry scripts', python, args: files('test_entry.py'), suite: 'scripts')
test('toolchain', python, args: files('test_toolchain.py'), suite: 'scripts', timeout: 120)
