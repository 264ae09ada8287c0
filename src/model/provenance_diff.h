/* Finds what, other than the code, differs between two runs and may have moved a result. */
#pragma once

#include "base/json.h"

/* A part of the provenance whose change may move a result. */
typedef struct {
    const char *section;
    const char *field;     /* NULL for every member of the section */
    const char *title;     /* what a sentence calls it; the name of the member follows */
    const char *anonymous; /* the sentence that shows no name and no value */
    bool absence_counts;   /* without this, a member is compared only where both runs have it */
    bool hides_values;     /* they would tell the reader nothing */
} ComparedFact;

/* All of them, followed by one that is all zero. The site's Compare page reads this table too. */
extern const ComparedFact COMPARED_FACTS[];

/* Returns a sentence for each such difference between the provenance of two runs, such as "the
 * kernel differs: 6.1, then 6.8". */
GStrv provenance_differences(const cJSON *old, const cJSON *new);

/* Lends the fact that one of those sentences is about. */
const ComparedFact *provenance_difference_fact(const char *sentence);

/* Returns a copy of only those parts of a provenance that provenance_differences() looks at. */
cJSON *provenance_compared_parts(const cJSON *provenance);
