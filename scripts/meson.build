# The scripts find the templates by the same relative path in the source tree and in an installation.
data_folder = get_option('datadir') / 'radixlab'
install_data('report.py', 'compare.py', 'sweep.sbatch', install_dir: data_folder / 'scripts')
install_subdir('analysis', install_dir: data_folder / 'scripts',
               exclude_directories: ['__pycache__', 'charts/__pycache__', 'pages/__pycache__', 'sections/__pycache__'])
install_subdir('../plots/templates', install_dir: data_folder / 'plots')

installed_scripts = get_option('prefix') / data_folder / 'scripts'
scripts_from_program = run_command(python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
                                   installed_scripts, get_option('prefix') / get_option('bindir'), check: true)
script_folders = configuration_data()
script_folders.set_quoted('SOURCE_SCRIPTS', meson.current_source_dir())
script_folders.set_quoted('INSTALLED_SCRIPTS', installed_scripts)
script_folders.set_quoted('SCRIPTS_FROM_PROGRAM', scripts_from_program.stdout().strip())
