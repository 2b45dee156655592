confine_sources = files(
  'confine/control.c',
  'confine/give_up.c',
  'confine/landlock.c',
  'confine/program.c',
  'confine/serve.c',
  'confine/view.c',
)

sandbox_sources = files(
  'box.c',
  'box_files.c',
  'box_watch.c',
  'cgroup.c',
  'cgroup_tree.c',
  'confine/control.c',
  'cores.c',
  'filter.c',
  'launcher.c',
  'process_tree.c',
  'sandbox.c',
  'systemd_scope.c',
  'view_plan.c',
)
