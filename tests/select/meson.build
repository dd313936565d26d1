foreach name : ['plans', 'results']
  test('selection ' + name,
       executable('test_selection_' + name, 'test_@0@.cpp'.format(name), dependencies: [emulated_dep, cmocka],
                  override_options: emulated_options),
       suite: 'emulated', timeout: 600)
endforeach
