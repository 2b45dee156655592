/* A challenge made of test files alone, for grading without a challenge folder. */
#pragma once

#include "challenge/challenge.h"

/* Each path is a unit test file, a helper or a folder of them. One file called script.EXT, or any
 * one in C or C++, or a Python file of bare asserts, is a script. */
Challenge *challenge_from_tests(char *const *paths, GError **error);
