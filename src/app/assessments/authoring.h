/* The catalogue's challenges as assessments use them. A new version is a draft until it has been
 * validated and published. An admin's are for every employer, and an employer's for its own use. */
#pragma once

#include "app/catalog/version.h"
#include "app/service/call.h"

#define DEFAULT_CHALLENGE "java-cloud-architecture"

/* By id or slug, if the actor may see it. */
json_t *authoring_find(const Actor *actor, const char *name, GError **error);
/* Of what authoring_find gave; ERROR_CONFLICT if none has been published. */
Version *published_version(const json_t *challenge, GError **error);
/* Publishes one of the examples that ship with assay, whose own tests have validated it, unless an
 * admin has taken charge of it. */
void authoring_publish_bundled(const char *slug, GError **error);
/* The API's PublishValidation. It waits for the runner. */
json_t *validate_for_publishing(const Actor *actor, const Version *version, GError **error);

json_t *authoring_list(const Call *call, GError **error);
json_t *authoring_get(const Call *call, GError **error);
json_t *authoring_create(const Call *call, GError **error);
json_t *authoring_update(const Call *call, GError **error);
json_t *authoring_validate(const Call *call, GError **error);
