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
front_libraries = [
  dependency('hiredis'),
  dependency('libarchive'),
  dependency('libcurl'),
  dependency('libevent'),
  dependency('libpq'),
  dependency('sqlite3'),
  dependency('yaml-0.1'),
]

foreach folder : [
  'base',
  'sandbox',
  'runner',
  'dispatch',
  'challenge',
  'analysis',
  'grading',
  'llm',
  'store',
  'app',
  'http',
  'cli',
]
  subdir('src' / folder)
endforeach

# The runner links the engine alone, so it starts without the libraries for HTTP and archives.
engine = declare_dependency(
  link_with: static_library(
    'engine',
    [base_sources, sandbox_sources, runner_sources],
    include_directories: includes,
    dependencies: engine_libraries,
  ),
  include_directories: includes,
  dependencies: engine_libraries,
)
front = declare_dependency(
  link_with: static_library(
    'front',
    [
      dispatch_sources,
      challenge_sources,
      analysis_sources,
      grading_sources,
      llm_sources,
      store_sources,
      app_sources,
      http_sources,
    ],
    dependencies: [engine, front_libraries],
  ),
  dependencies: [engine, front_libraries],
)
executable('assay', 'src/cli/main.c', cli_sources, dependencies: front)
executable('assay-runner', 'src/runner/main.c', dependencies: engine)

# These share memory between processes or run inside boxes, where no sanitizer can follow.
unsanitized = {
  'include_directories': includes,
  'override_options': ['b_sanitize=none'],
  'link_args': ['-Wl,-z,now'],
}
executable('assay-launcher', 'src/sandbox/confine/main.c', confine_sources, kwargs: unsanitized)
shared_library('assay-confine', confine_sources, gnu_symbol_visibility: 'hidden', kwargs: unsanitized)
executable('assay-probe', 'harness/checkup/probe.c', kwargs: unsanitized)
executable(
  'assay-analyser',
  'src/analysis/analyser/main.c',
  dependencies: [
    # scripts/setup.d/grammars.sh builds it.
    cc.find_library('grammars', dirs: meson.project_source_root() / 'build/libraries/grammars'),
    dependency('tree-sitter'),
    dependency('libseccomp'),
  ],
  kwargs: unsanitized,
)

# The program finds what it ships with beside itself.
foreach folder : ['api', 'harness', 'examples', 'src/store/migrations']
  run_command(
    'ln', '-sfn', meson.project_source_root() / folder, meson.project_build_root() / folder.split('/')[-1],
    check: true,
  )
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
    kwargs: unsanitized,
  )
endforeach
foreach subject : [
  'analysis',
  'compare',
  'extract',
  'fuzz',
  'judge0',
  'message',
  'provider',
  'records',
  'sandbox',
  'similarity',
  'solution',
  'statistics',
  'testimony',
  'view_plan',
]
  name = subject + '_test'
  sources = ['tests/unit' / name + '.c', subject == 'fuzz' ? 'tests/fuzz/targets.c' : []]
  program = executable(name, sources, dependencies: front, build_by_default: false)
  test(name, program, protocol: 'tap', timeout: 300, is_parallel: subject != 'sandbox')
  test_programs += program
endforeach
alias_target('test-programs', test_programs)
executable(
  'fuzzer',
  ['tests/fuzz/libfuzzer.c', 'tests/fuzz/targets.c'],
  dependencies: front,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
