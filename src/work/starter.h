/* The starter project of templates/init. */
#pragma once

#include "base/common.h"

/* Gives the paths written. When any of its files is there already, it writes none. */
GStrv starter_write(const char *folder, GError **error);
