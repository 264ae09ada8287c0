/* Reads the value of one option into its field. An error says what was expected. */
#pragma once

#include "base/common.h"

typedef bool OptionParse(const char *value, void *target, GError **error);

OptionParse parse_flag;          /* bool; takes no value */
OptionParse parse_path;          /* char * */
OptionParse parse_name;          /* char *: UTF-8, within the limit for names */
OptionParse parse_machine;       /* char *: a name, given once */
OptionParse parse_names;         /* GStrv: adds one */
OptionParse parse_param;         /* GStrv: adds a NAME=VALUE */
OptionParse parse_backend;       /* GStrv: adds the name of one */
OptionParse parse_regex;         /* GPtrArray * of GRegex: adds one */
OptionParse parse_count;         /* guint: at least 1 */
OptionParse parse_shard;         /* Shard */
OptionParse parse_port;          /* guint */
OptionParse parse_duration;      /* double: seconds */
OptionParse parse_percent;       /* double */
OptionParse parse_factor;        /* double: as a percentage */
OptionParse parse_importer;      /* char *: the name of one */
OptionParse parse_launch_method; /* nothing */
OptionParse parse_split;         /* Sort; takes no value */
OptionParse parse_format;        /* Format */
OptionParse parse_sort;          /* Sort */
OptionParse parse_stages;        /* Stages */
OptionParse parse_across;        /* Across * */

/* The words that one of these takes, ending with NULL; or NULL where it takes others too. */
const char *const *parse_words(OptionParse *parse);
