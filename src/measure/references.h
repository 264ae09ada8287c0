/* Chooses the commits beside which `run --paired` measures a commit, its *references*.
 *
 * The first is the nearest ancestor that has a pairing, which makes one chain of all pairings.
 * Errors add up along a chain, so the second is a commit that stays the same for as long as it can
 * be compared. It is the last one with which that ancestor was paired in full. */
#pragma once

#include "project/project.h"

typedef struct ReferenceChooser ReferenceChooser;

/* `named` are revisions to use for every commit instead, or NULL. It fails if one is unknown. */
ReferenceChooser *reference_chooser_new(Project *project, char *const *named, GError **error);
void reference_chooser_free(ReferenceChooser *chooser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReferenceChooser, reference_chooser_free)

/* What is to be measured. */
typedef struct {
    const char *hash;
    bool is_dirty;          /* it has uncommitted changes, and its one reference is the commit */
    const char *earlier;    /* the commit before it in the same command, or NULL */
    const Context *context; /* of which the device is not used */
} PairedCommit;

/* Returns the hashes of the references, of which there may be none. It passes over commits that the
 * store knows not to build. */
GStrv reference_chooser_choose(const ReferenceChooser *chooser, const PairedCommit *commit);

/* From now on takes it that the commit has been paired with these references, as it will have been
 * once Slurm has run its task. */
void reference_chooser_assume(ReferenceChooser *chooser, const PairedCommit *commit,
                              char *const *references);
