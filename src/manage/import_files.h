/* Which files the paths given to `bstore import` stand for. */
#pragma once

#include "base/common.h"

/* The path itself; or in a folder, and those below it, the files with the endings of result files,
 * in the order of their names. An asv project's folder stands for its results. */
GStrv import_find_files(const char *path);

/* For messages. */
#define IMPORT_ENDINGS ".json .jsonl .js .txt .csv .tsv"
