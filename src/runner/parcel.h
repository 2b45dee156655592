/* Named fields as a harness reads them: "SIZE NAME\n" and the bytes, closed by "0 end\n". */
#pragma once

#include "base/file.h"

GBytes *parcel_pack(const GPtrArray *fields);
/* Appends to `fields`, which may be NULL. False unless `packed` is exactly one whole parcel. */
bool parcel_unpack(const GByteArray *packed, GPtrArray *fields);
