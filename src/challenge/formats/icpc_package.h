/* What the parts of the ICPC importer share. */
#pragma once

#include "challenge/formats/format.h"

typedef struct {
    const Tree *folder;
    const Fields *problem; /* problem.yaml */
    bool legacy;
    Challenge *challenge;
    const char *obstacle; /* why the problem cannot be judged, or NULL */
    GError **error;
} Package;

/* Text with the package's {{constants}} filled in. Takes `text`. */
GBytes *package_fill_in(const Package *package, GBytes *text);
YamlFile *package_read_yaml(const Package *package, const char *name);
/* The program that is a file or a folder. NULL, with `reason` set, if assay cannot run it. */
GPtrArray *package_read_program(const Package *package, const char *name, const Language **language,
                                const char **reason);
void package_read_submissions(Package *package);
/* Adds the cases. Each one's checker_arguments are the flags for the output validator. */
void package_read_cases(Package *package, const Limits *limits, bool scoring);
