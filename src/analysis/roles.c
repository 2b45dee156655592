/* The seven grammars' node types, by what they do. */
#include "analysis/syntax.h"

static const char *const types[] = {
    [NODE_COMMENT] = "comment line_comment block_comment html_comment",
    [NODE_IMPORT] = "import_declaration import_statement import_from_statement "
                    "future_import_statement preproc_include package_declaration package_clause "
                    "using_declaration",
    [NODE_CLASS] = "class_declaration class_definition class_specifier struct_specifier "
                   "interface_declaration enum_declaration record_declaration "
                   "abstract_class_declaration",
    [NODE_FUNCTION] = "function_definition function_declaration method_declaration "
                      "constructor_declaration compact_constructor_declaration method_definition "
                      "generator_function_declaration",
    [NODE_LAMBDA] = "lambda lambda_expression arrow_function function_expression func_literal "
                    "generator_function",
    [NODE_BLOCK] = "block statement_block compound_statement constructor_body class_body "
                   "interface_body enum_body_declarations field_declaration_list declaration_list "
                   "switch_block switch_body",
    [NODE_IF] = "if_statement elif_clause",
    [NODE_LOOP] = "for_statement while_statement do_statement enhanced_for_statement "
                  "for_in_statement for_range_loop",
    [NODE_SWITCH] = "switch_expression switch_statement expression_switch_statement "
                    "type_switch_statement match_statement",
    [NODE_CASE] = "switch_block_statement_group switch_rule case_statement switch_case "
                  "switch_default expression_case type_case default_case case_clause",
    [NODE_TRY] = "try_statement try_with_resources_statement",
    [NODE_CATCH] = "catch_clause except_clause",
    [NODE_CLAUSE] = "else_clause finally_clause with_statement labeled_statement "
                    "synchronized_statement static_initializer export_statement "
                    "decorated_definition template_declaration namespace_definition preproc_if "
                    "preproc_ifdef preproc_else",
    [NODE_RETURN] = "return_statement",
    [NODE_THROW] = "throw_statement raise_statement",
    [NODE_JUMP] = "break_statement continue_statement",
    [NODE_EMPTY] = "pass_statement empty_statement",
    [NODE_STATEMENT] = "expression_statement",
    [NODE_DECLARATION] = "local_variable_declaration field_declaration lexical_declaration "
                         "variable_declaration declaration var_declaration const_declaration "
                         "short_var_declaration",
    [NODE_DECLARATOR] = "variable_declarator init_declarator var_spec const_spec",
    [NODE_ASSIGNMENT] = "assignment augmented_assignment assignment_expression "
                        "augmented_assignment_expression assignment_statement",
    [NODE_UPDATE] = "update_expression inc_statement dec_statement",
    [NODE_TERNARY] = "ternary_expression conditional_expression",
    [NODE_BINARY] = "binary_expression binary_operator boolean_operator comparison_operator",
    [NODE_UNARY] = "unary_expression unary_operator not_operator",
    [NODE_PARENTHESES] = "parenthesized_expression condition_clause",
    [NODE_CALL] = "call call_expression method_invocation",
    [NODE_NEW] = "object_creation_expression array_creation_expression new_expression",
    [NODE_MEMBER] = "attribute field_access member_expression selector_expression "
                    "field_expression method_reference",
    [NODE_INDEX] = "subscript array_access subscript_expression index_expression",
    [NODE_NAME] = "identifier type_identifier field_identifier property_identifier "
                  "package_identifier namespace_identifier private_property_identifier "
                  "shorthand_property_identifier shorthand_property_identifier_pattern",
    [NODE_STRING] = "string string_literal template_string interpreted_string_literal "
                    "raw_string_literal char_literal character_literal rune_literal regex "
                    "system_lib_string",
    [NODE_NUMBER] = "integer float number number_literal int_literal float_literal "
                    "decimal_integer_literal hex_integer_literal octal_integer_literal "
                    "binary_integer_literal decimal_floating_point_literal",
    [NODE_BOOLEAN] = "true false",
    [NODE_NULL] = "none null null_literal nil undefined nullptr",
};

static void *index_types(G_GNUC_UNUSED void *data) {
    GHashTable *roles = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned role = NODE_OTHER + 1; role < G_N_ELEMENTS(types); role++) {
        g_autofree char **names = g_strsplit(types[role], " ", -1);
        for (char **name = names; *name; name++)
            g_hash_table_insert(roles, *name, GUINT_TO_POINTER(role));
    }
    return roles;
}

NodeRole role_of_type(const char *type) {
    static GOnce once = G_ONCE_INIT;
    return GPOINTER_TO_UINT(g_hash_table_lookup(g_once(&once, index_types, NULL), type));
}
