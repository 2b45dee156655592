/* The `solve` contract: a solution to cases is one function from the input to the output. */
#pragma once

#include "challenge/challenge.h"

#define CONTRACT_FUNCTION "solve"
#define CONTRACT_JAVA_CLASS "CandidateSolution"

const char *contract_name(Contract contract);
bool contract_parse(const char *name, Contract *contract);
/* Code that compiles and answers nothing. */
const char *contract_starter(Contract contract, const Language *language);
/* The variant's own starter or prefix, or else the above. NULL if there is none. */
GBytes *contract_starter_of(const Challenge *challenge, const Variant *variant);
/* What the solution's file is called in a compiler's messages. */
const char *contract_entry_name(const Challenge *challenge, const Variant *variant);
/* Makes a program of a solution's files. The solution keeps its line numbers, and what `solve`
 * prints goes to standard error. */
void contract_add_caller(const Challenge *challenge, const Variant *variant, GPtrArray *files);
