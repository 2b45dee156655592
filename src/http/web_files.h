/* The web app's files. Its pages are routed in the browser, so every other path is index.html. */
#pragma once

#include "http/request.h"

/* False if the path is neither a file nor a page. */
bool web_file_serve(Request *request);
