/* libm's versions differ in their last bits from one platform to the next. These use only
 * operations that IEEE 754 fixes, and are good to about 1e-15. */
#ifndef AMBLE_BASE_TRIG_H
#define AMBLE_BASE_TRIG_H

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180.0)

double amble_sin(double radians);
double amble_cos(double radians);
double amble_atan2(double y, double x);

/* e to the power of -x, for x of zero or more. */
double amble_decay(double x);

#endif
