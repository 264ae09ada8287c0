/* Usage: bstore-reference man|bash
 * Prints what the man page, or the completion for bash, takes from the table of commands. */
#include "cli/commands/command_table.h"
#include "cli/options/option_table.h"

#include <string.h>

/* Prints lines that roff takes as text. Quotes and hyphens stay such that they can be pasted. */
static void print_roff(const char *text) {
    static const char *const ESCAPES[][2] = {{"\\", "\\e"},    {"-", "\\-"},   {"'", "\\(aq"},
                                             {"`", "\\(ga"},   {"^", "\\(ha"}, {"~", "\\(ti"},
                                             {"\n.", "\n\\&."}};
    g_autoptr(GString) roff = g_string_new(text);
    for (gsize i = 0; i < G_N_ELEMENTS(ESCAPES); i++)
        g_string_replace(roff, ESCAPES[i][0], ESCAPES[i][1], 0);
    printf("\\&%s\n", g_strchomp(roff->str));
}

static void print_manual(const Command *command, const Option *options) {
    g_autofree char *usage =
        g_strjoin(" ", "bstore", command->name, "[OPTION...]", command->arguments, NULL);
    printf(".SS %s\n.B\n", command->name);
    print_roff(usage);
    puts(".PP");
    print_roff(command->description);
    for (const Option *option = options; option->name; option++) {
        g_autofree char *letter = g_strdup_printf("-%c, ", option->letter),
                        *tag = g_strconcat(option->letter ? letter : "", "--", option->name,
                                           option->value ? " " : NULL, option->value, NULL);
        puts(".TP\n.B");
        print_roff(tag);
        print_roff(option->help);
    }
    puts(".PP\n.EX");
    print_roff(command->examples);
    puts(".EE");
}

/* The kind of word that completes a value, from the way in which help names it. */
static const char *kind_of(const char *value) {
    if (g_regex_match_simple("REV|OLD NEW[],]|BASE|GOOD", value, 0, 0))
        return ":revision";
    return g_regex_match_simple("FILE|DIR|FOLDER|PATH|STORE|RECEIPTS", value, 0, 0) ? ":file" : "";
}

static void print_completion(const Command *command, const Option *options) {
    printf("    %s)\n        arguments='%s' options=(\n", command->name,
           kind_of(command->arguments ? command->arguments : ""));
    for (const Option *option = options; option->name; option++) {
        const char *const *words = parse_words(option->parse);
        g_autofree char *values = words
                                      ? g_strjoinv(" ", (char **)words)
                                      : g_strdup(option->value ? kind_of(option->value) : ":flag");
        printf("            [--%s]='%s'\n", option->name, values);
    }
    puts("        ) ;;");
}

int main(int argc, char **argv) {
    bool is_manual = argc == 2 && strcmp(argv[1], "man") == 0;
    for (const Command *const *command = COMMANDS; *command; command++) {
        g_autofree Option *options = option_list((*command)->name, (*command)->options);
        (is_manual ? print_manual : print_completion)(*command, options);
    }
    return fflush(stdout) != 0;
}
