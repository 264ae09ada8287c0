/* Notices when the tracked files of a checkout are written, as by an editor or a switch of
 * branches. It goes by their times of modification, so it also sees a change that was undone again.
 */
#pragma once

#include "base/common.h"

typedef struct CheckoutWatch CheckoutWatch;

/* Starts to watch the checkout at `top`, with its submodules. `store` is as for
 * uncommitted_hash(). */
CheckoutWatch *checkout_watch_new(const char *top, const char *store, GError **error);
void checkout_watch_free(CheckoutWatch *watch);

/* Marks the end of a pass of the work that is watched. A file that is written in both of the first
 * two passes, or in the only one, is taken for an output of that work, as long as it has the same
 * content after each. */
void checkout_watch_end_pass(CheckoutWatch *watch);

/* Returns the path from the top of a file that has been written, added or removed since the watch
 * started, or NULL if there is none. The caller frees it. Outputs count only `with_outputs`. */
char *checkout_watch_find_change(const CheckoutWatch *watch, bool with_outputs);

/* Forgets the changes so far. */
void checkout_watch_restart(CheckoutWatch *watch);
