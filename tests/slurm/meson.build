# Run on request: meson test --setup slurm --suite slurm
test('sweep', find_program('isolated.sh'), args: [python.full_path(), '-B', '-m', 'unittest', '-v', 'test_sweep'],
     workdir: meson.current_source_dir(), env: {'RADIXLAB': radixlab_program.full_path()}, depends: radixlab_program,
     suite: 'slurm', is_parallel: false, timeout: 900)
