/* Turns Callgrind's contexts into a call tree. A context is a function together with its callers,
 * and is named like "malloc'parse'main".
 *
 * A context does not say at which address its caller made the call, and so not from which inlined
 * function. Callgrind does give the whole cost of each call site, so the context's costs are shared
 * among its sites in that proportion. */
#pragma once

#include "instruments/call_tree.h"

typedef struct CallContexts CallContexts;
typedef struct CallContext CallContext;

/* The most names that a context may have. */
enum { MAX_CONTEXT_DEPTH = 100 };

/* The texts that are passed in from now on must be the tree's own. */
CallContexts *call_contexts_new(CallTree *tree);
void call_contexts_free(CallContexts *contexts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallContexts, call_contexts_free)

/* Lends the context of this name, or gives NULL if it is too deep. Unless `object` is NULL, that is
 * where its function is. */
CallContext *call_contexts_find(CallContexts *contexts, const char *name, const char *object);

/* Adds the cost of one instruction of the context's function. The frame needs neither a name nor a
 * caller. */
void call_context_add_cost(CallContext *context, const CallFrame *frame);

/* Adds a place in its caller from which the context was entered. The frame's count is the whole
 * cost of those calls. */
void call_context_add_site(CallContext *context, const CallFrame *frame);

/* Adds the frames of all contexts to the tree. */
void call_contexts_finish(const CallContexts *contexts);
