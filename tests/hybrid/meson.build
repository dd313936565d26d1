foreach name : ['plans', 'routes', 'indices', 'segments']
  test('hybrid ' + name,
       executable('test_hybrid_' + name, 'test_@0@.cpp'.format(name), dependencies: [emulated_dep, cmocka],
                  override_options: emulated_options),
       suite: 'emulated', timeout: 600)
endforeach
