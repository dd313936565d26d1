foreach name : ['reading', 'findings', 'report', 'compare', 'ending', 'published', 'slurm']
  test(name, python, args: ['-B', '-m', 'unittest', 'test_' + name], workdir: meson.current_source_dir(),
       env: {'RADIXLAB': radixlab_program.full_path(), 'PYTHONPATH': meson.project_source_root() / 'scripts'},
       depends: radixlab_program, suite: 'report', timeout: 180)
endforeach

# For the regression recipe in the docs; no test is timed.
if have_gpu
  shared_module('slowed', cuda_objects.process('plugin_slowed.cu'), name_prefix: '', dependencies: cuda_runtime,
                link_language: 'cpp')
endif
