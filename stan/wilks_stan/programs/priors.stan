// Log prior densities. The numbers are places in FAMILIES of the engine's priors.py, counted from 1.

real log_prior(int kind, real x, data real a, data real b, data real c) {
  if (kind == 1) return normal_lpdf(x | a, b);
  if (kind == 2) return student_t_lpdf(x | a, b, c);
  if (kind == 3) return student_t_lpdf(x | 1.0, a, b);
  if (kind == 4) return -abs(x - a) / b - log(2 * b);
  if (kind == 5) return log(a) - a * x;
  if (kind == 6) return a * log(b) - lgamma(a) + (a - 1) * log(x) - b * x;
  if (kind == 7) return normal_lpdf(log(x) | a, b) - log(x);
  if (kind == 8) return (a - 1) * log(x) + (b - 1) * log1m(x) - lbeta(a, b);
  if (kind == 9) return -log(b - a);
  return a * log(b) - lgamma(a) - (a + 1) * log(x) - b / x;
}
