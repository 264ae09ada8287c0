/* Student's t distribution. Degrees of freedom are positive, and need not be whole. */
#pragma once

/* The probability that |T| exceeds `t`. */
double student_two_sided(double t, double df);

/* The t that |T| exceeds with probability `alpha`. */
double student_critical(double alpha, double df);
