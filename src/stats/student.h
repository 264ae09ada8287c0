/* Student's t distribution. Degrees of freedom are positive, and need not be whole. */
#pragma once

/* Returns the probability that |T| exceeds `t`, which is the two-sided p-value. */
double student_two_sided(double t, double df);

/* Returns the critical value: the t that |T| exceeds with probability `alpha`. */
double student_critical(double alpha, double df);
