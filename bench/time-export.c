// Prints the largest error of rival(), and its nanoseconds per call: in a loop, and when each call waits for the last.
// INPUTS, LOWS, HIGHS and TRUTH are macros. With EVERY_FLOAT, the error is over all the floats of one input's range.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define pick(condition, a, b) ((condition) ? (a) : (b))

enum { TIMED = 4096, CHECKED = 4000000 };

float rival(const float *x);

static const double lows[] = {LOWS}, highs[] = {HIGHS};
static float points[TIMED][INPUTS];

static double error_at(const float *point) {
  double x[INPUTS];
  for (int k = 0; k < INPUTS; k++) x[k] = point[k];
  return fabs(rival(point) - (TRUTH));
}

// With `bunched`, towards the ends, where errors peak.
static void draw(float *point, int bunched) {
  for (int k = 0; k < INPUTS; k++) {
    double share = bunched ? (1 - cos(M_PI * drand48())) / 2 : drand48();
    point[k] = lows[k] + share * (highs[k] - lows[k]);
  }
}

static double nanoseconds(int chained) {
  double best = INFINITY;
  volatile float zero = 0;
  for (int run = 0; run < 300; run++) {
    struct timespec start, end;
    float last = 0, link = zero;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (chained)
      for (int i = 0; i < TIMED; i++) points[i][0] += link * last, last = rival(points[i]);
    else
      for (int i = 0; i < TIMED; i++) rival(points[i]);
    clock_gettime(CLOCK_MONOTONIC, &end);
    best = fmin(best, (1e9 * (end.tv_sec - start.tv_sec) + end.tv_nsec - start.tv_nsec) / TIMED);
  }
  return best;
}

int main(void) {
  double largest = 0;
  float point[INPUTS];
#ifdef EVERY_FLOAT
  for (point[0] = lows[0]; point[0] <= highs[0]; point[0] = nextafterf(point[0], INFINITY))
#else
  for (int i = 0; draw(point, i % 2), i < CHECKED; i++)
#endif
  {
    double error = error_at(point);
    if (!(error <= largest)) largest = isnan(error) ? INFINITY : error;
  }
  for (int i = 0; i < TIMED; i++) draw(points[i], 0);
  printf("%g %g %g\n", largest, nanoseconds(0), nanoseconds(1));
}
