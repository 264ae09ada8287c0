/* The functions that read the value of one option into its member of Options. */
#pragma once

#include "base/common.h"

/* The comment beside each function gives the type of `target`. The error says what was expected,
 * and the caller adds the option's name. */
typedef bool OptionParse(const char *value, void *target, GError **error);

OptionParse parse_flag;          /* bool; takes no value */
OptionParse parse_path;          /* char * */
OptionParse parse_name;          /* char *: UTF-8, within the limit for names */
OptionParse parse_machine;       /* char *: a name, given once */
OptionParse parse_names;         /* GStrv: adds one */
OptionParse parse_tags;          /* GStrv: adds a pattern, which is "*" for a value of NULL */
OptionParse parse_param;         /* GStrv: adds a NAME=VALUE */
OptionParse parse_backend;       /* GStrv: adds the name of one */
OptionParse parse_regex;         /* GPtrArray * of GRegex: adds one */
OptionParse parse_count;         /* guint: at least 1 */
OptionParse parse_iterations;    /* guint64: at least 1 */
OptionParse parse_shard;         /* Shard */
OptionParse parse_port;          /* guint */
OptionParse parse_duration;      /* double: seconds */
OptionParse parse_percent;       /* double */
OptionParse parse_fraction;      /* double: above 0 and at most 1 */
OptionParse parse_factor;        /* double: as a percentage */
OptionParse parse_importer;      /* char *: the name of one */
OptionParse parse_launch_method; /* nothing */
OptionParse parse_split;         /* Sort; takes no value */
OptionParse parse_format;        /* Format */
OptionParse parse_sort;          /* SortOrder */
OptionParse parse_sampling;      /* SamplingMode */
OptionParse parse_stages;        /* const Instrument * */
OptionParse parse_profiler;      /* const Profiler * */
OptionParse parse_across;        /* Across * */

/* Lends the words that such a function accepts, followed by NULL, for the shell's completion. It
 * gives NULL for a function that accepts any text of some form. */
const char *const *parse_words(OptionParse *parse);
