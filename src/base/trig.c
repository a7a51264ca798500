#include "base/trig.h"

#include <math.h>

/* The Taylor series of sin(x) / x for first = 2, and of cos(x) for first = 1. */
static double wave_series(double x, int first) {
    double sum = 1.0;
    for (int n = first + 16; n >= first; n -= 2) {
        sum = 1.0 - sum * x * x / (double)(n * (n + 1));
    }
    return sum;
}

static double sine_shifted(double radians, double quarter_turns) {
    double quarters = floor(radians / (0.5 * PI) + 0.5);
    double x = radians - quarters * (0.5 * PI);
    quarters += quarter_turns;
    int quadrant = (int)(quarters - 4.0 * floor(0.25 * quarters));
    double value = (quadrant & 1) ? wave_series(x, 1) : x * wave_series(x, 2);
    return (quadrant & 2) ? -value : value;
}

double amble_sin(double radians) {
    return sine_shifted(radians, 0.0);
}

double amble_cos(double radians) {
    return sine_shifted(radians, 1.0);
}

/* For x from 0 to 1. Halving the angle twice makes the series short. */
static double arctangent(double x) {
    x /= 1.0 + sqrt(1.0 + x * x);
    x /= 1.0 + sqrt(1.0 + x * x);
    double sum = 0.0;
    for (int n = 21; n >= 1; n -= 2) {
        sum = 1.0 / (double)n - sum * x * x;
    }
    return 4.0 * x * sum;
}

double amble_atan2(double y, double x) {
    double rise = fabs(y);
    double run = fabs(x);
    if (rise == 0.0 && run == 0.0) {
        return 0.0;
    }
    double angle = rise <= run ? arctangent(rise / run) : 0.5 * PI - arctangent(run / rise);
    angle = x < 0.0 ? PI - angle : angle;
    return y < 0.0 ? -angle : angle;
}

double amble_decay(double x) {
    if (!(x < 64.0)) {
        return 0.0;
    }
    int halvings = 0;
    for (; x > 0.25; halvings++) {
        x *= 0.5;
    }
    double sum = 1.0;
    for (int n = 12; n >= 1; n--) {
        sum = 1.0 - sum * x / (double)n;
    }
    for (; halvings > 0; halvings--) {
        sum *= sum;
    }
    return sum;
}
