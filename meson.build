project(
  'assay',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2', 'b_pie=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DASSAY_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-fstack-protector-strong',
  '-Wshadow',
  '-Wvla',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  '-Wmissing-prototypes',
  '-Wno-missing-field-initializers',
  language: 'c',
)

includes = include_directories('src')
engine_libraries = [
  dependency('glib-2.0', version: '>=2.74', include_type: 'system'),
  dependency('jansson'),
  dependency('libseccomp'),
  dependency('libsodium'),
  dependency('threads'),
  cc.find_library('m'),
]
front_libraries = [dependency('libarchive'), dependency('libcurl'), dependency('yaml-0.1')]

list = ['sh', '-c', 'find "$@" -name "*.c" ! -name main.c 2>/dev/null | sort; true', 'list']
engine_sources = run_command(list, 'src/base', 'src/sandbox', 'src/runner', check: true).stdout().split()
confine_sources = run_command(list, 'src/sandbox/confine', check: true).stdout().split()
front_sources = run_command(
  list, 'src/dispatch', 'src/challenge', 'src/grading', 'src/llm', 'src/app', check: true,
).stdout().split()
cli_sources = run_command(list, 'src/cli', check: true).stdout().split()

engine = declare_dependency(
  link_with: static_library('engine', engine_sources, include_directories: includes, dependencies: engine_libraries),
  include_directories: includes,
  dependencies: engine_libraries,
)
front = declare_dependency(
  link_with: static_library('front', front_sources, dependencies: [engine, front_libraries]),
  dependencies: [engine, front_libraries],
)
executable('assay', 'src/cli/main.c', cli_sources, dependencies: front)

executable('assay-runner', 'src/runner/main.c', dependencies: engine)

# These share memory between processes or run inside boxes, where no sanitizer can follow.
confine = {
  'include_directories': includes,
  'override_options': ['b_sanitize=none'],
  'link_args': ['-Wl,-z,now'],
}
executable('assay-launcher', 'src/sandbox/confine/main.c', confine_sources, kwargs: confine)
shared_library('assay-confine', confine_sources, gnu_symbol_visibility: 'hidden', kwargs: confine)
executable('assay-probe', 'harness/checkup/probe.c', kwargs: confine)

# The program finds what it ships with beside itself.
foreach folder : ['harness', 'examples']
  run_command('ln', '-sfn', meson.project_source_root() / folder, meson.project_build_root() / folder, check: true)
endforeach

test_programs = [
  executable('bench-client', 'bench/client.c', dependencies: front, build_by_default: false),
]
foreach name : ['trespass', 'restricted']
  test_programs += executable(
    name,
    'tests/programs' / name + '.c',
    dependencies: dependency('libseccomp'),
    build_by_default: false,
    kwargs: confine,
  )
endforeach
foreach source : run_command(list, 'tests/unit', check: true).stdout().split()
  name = source.split('/')[-1].split('.')[0]
  program = executable(name, source, dependencies: front, build_by_default: false)
  test(name, program, protocol: 'tap', timeout: 300, is_parallel: name != 'sandbox_test')
  test_programs += program
endforeach
alias_target('test-programs', test_programs)
