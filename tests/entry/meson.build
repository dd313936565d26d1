test('entry scripts', python, args: files('test_entry.py'), suite: 'scripts')
