project('orrery-torch', 'cpp', default_options: ['cpp_std=c++20'])
py = import('python').find_installation(pure: false)
ops = custom_target('ops', input: ['spec/ops.toml', 'tools/ops.cc.j2'], output: 'ops.cc',
  command: [py, files('tools/emit.py'), '@INPUT@', '@OUTPUT@'])
py.extension_module('_native', ops, 'runtime/random.cc', 'runtime/tracing.cc', 'runtime/tensor.cc', 'runtime/bind.cc',
  dependencies: [dependency('Torch'), dependency('orsdk')], subdir: 'orrery', install: true)
install_subdir('orrery', install_dir: py.get_install_dir())
