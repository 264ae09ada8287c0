#include "config/python_command.h"

#include "base/text.h"

#include <string.h>

#define IN_DIR "in-dir="
#define RETURN_CODE "return-code="

static const char *const PLACEHOLDERS[] = {"project",    "conf_dir", "env_name",  "env_dir",
                                           "env_type",   "commit",   "build_dir", "build_cache_dir",
                                           "wheel_file", NULL};

void python_command_clear(PythonCommand *command) {
    g_strfreev(command->argv);
    g_strfreev(command->variables);
    g_free(command->directory);
    g_strfreev(command->return_codes);
}

static bool append_value(GString *word, const char *name, char *const *placeholders,
                         GError **error) {
    const char *value = *name ? g_environ_getenv((char **)placeholders, name) : NULL;
    if (value) {
        g_string_append(word, value);
        return true;
    }
    if (g_str_equal(name, "wheel_file"))
        return error_set(error, "{wheel_file} needs the build to leave exactly one wheel of the "
                                "project in {build_cache_dir}");
    g_autofree char *suggestion = text_suggest(PLACEHOLDERS, name);
    return error_set(error, "there is no placeholder {%s}; %s", name, suggestion);
}

/* As in Python's format(), a doubled brace stands for itself. */
static char *fill_word(const char *text, char *const *placeholders, GError **error) {
    g_autoptr(GString) word = g_string_new(NULL);
    while (*text) {
        bool is_doubled = strchr("{}", *text) && text[1] == *text;
        const char *end = *text == '{' && !is_doubled ? strchr(text, '}') : NULL;
        g_autofree char *name = end ? g_strndup(text + 1, (gsize)(end - text - 1)) : NULL;
        if (name && !append_value(word, name, placeholders, error))
            return NULL;
        if (!name)
            g_string_append_c(word, *text);
        text = end ? end + 1 : text + 1 + is_doubled;
    }
    return g_strdup(word->str);
}

static bool is_prefix(const char *word) {
    return g_regex_match_simple("^([A-Za-z_][A-Za-z0-9_]*=|" IN_DIR "|" RETURN_CODE ")", word, 0,
                                0);
}

static bool read_prefix(PythonCommand *command, const char *word, GError **error) {
    g_auto(GStrv) halves = g_strsplit(word, "=", 2);
    if (g_str_has_prefix(word, IN_DIR)) {
        text_replace(&command->directory, g_strdup(halves[1]));
    } else if (g_str_has_prefix(word, RETURN_CODE)) {
        if (!g_regex_match_simple("^(any|[0-9]+(,[0-9]+)*)$", halves[1], 0, 0))
            return error_set(error, "write " RETURN_CODE "any, or a list as in " RETURN_CODE "0,1");
        g_strfreev(command->return_codes);
        command->return_codes = g_strsplit(halves[1], ",", -1);
    } else {
        command->variables = g_environ_setenv(command->variables, halves[0], halves[1], TRUE);
    }
    return true;
}

static bool parse(const char *line, char *const *placeholders, PythonCommand *command,
                  GError **error) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        return error_set(error, "it is empty, or a quote is not closed");
    for (char **word = words; *word; word++) {
        char *filled = fill_word(*word, placeholders, error);
        if (!filled)
            return false;
        text_replace(word, filled);
    }

    command->return_codes = g_strsplit("0", ",", -1);
    char **word = words;
    for (; *word && is_prefix(*word); word++)
        if (!read_prefix(command, *word, error))
            return false;
    command->argv = g_strdupv(word);
    return *word || error_set(error, "it names no program");
}

bool python_command_parse(const char *line, char *const *placeholders, PythonCommand *command,
                          GError **error) {
    if (parse(line, placeholders, command, error))
        return true;
    g_prefix_error(error, "in the command `%s`: ", line);
    return false;
}

bool python_command_check(const char *line, GError **error) {
    g_auto(GStrv) placeholders = NULL;
    for (const char *const *name = PLACEHOLDERS; *name; name++)
        placeholders = g_environ_setenv(placeholders, *name, *name, TRUE);
    g_auto(PythonCommand) command = {0};
    return python_command_parse(line, placeholders, &command, error);
}

bool python_command_accepts(const PythonCommand *command, int status) {
    g_autofree char *code = g_strdup_printf("%d", status);
    const char *const *accepted = (const char *const *)command->return_codes;
    return g_strv_contains(accepted, "any") || g_strv_contains(accepted, code);
}
