// Log densities and tails, with all constants and the engine's own arguments a, b and c.
// The numbers are places in DISTRIBUTION_CODES of tapes.py, counted from 1.

real log_density(int kind, data vector y, data vector n, data array[] int counts, data array[] int trials,
                 vector a, vector b, vector c, int b_varies) {
  if (kind == 1) return b_varies ? normal_lpdf(y | a, b) : normal_lpdf(y | a, b[1]);
  if (kind == 2) return lognormal_lpdf(y | a, b);
  if (kind == 3) return student_t_lpdf(y | c, a, b);
  if (kind == 4) return -sum(log(a) + y ./ a);
  if (kind == 5) return gamma_lpdf(y | b, b ./ a);
  if (kind == 6) return weibull_lpdf(y | b, a);
  if (kind == 7) return beta_lpdf(y | a .* b, (1 - a) .* b);
  if (size(counts) && kind == 8) return poisson_lpmf(counts | a);
  if (size(counts) && kind == 9 && min(a) > 0)
    return b_varies ? neg_binomial_2_lpmf(counts | a, b) : neg_binomial_2_lpmf(counts | a, b[1]);
  if (size(counts) && kind == 10) return binomial_lpmf(counts | trials, a);
  // Stan's integers end at 2^31, and its negative binomial takes no mean of 0.
  real total = 0;
  for (i in 1 : rows(y)) {
    if (kind == 8 && y[i] == 0) total -= a[i];
    else if (kind == 8) total += y[i] * log(a[i] / y[i]) - (a[i] - y[i]) + (y[i] * log(y[i]) - y[i] - lgamma(y[i] + 1));
    else if (kind == 9) {
      total -= b[i] * log1p(a[i] / b[i]);
      if (y[i] > 0) total -= y[i] * log1p(b[i] / a[i]) + lbeta(y[i], b[i]) + log(y[i]);
    } else if (kind == 10) total += lchoose(n[i], y[i]) + lmultiply(y[i], a[i]) + lmultiply(n[i] - y[i], 1 - a[i]);
    else {
      real successes = a[i] * b[i];
      real failures = (1 - a[i]) * b[i];
      total += lchoose(n[i], y[i]) + lbeta(y[i] + successes, n[i] - y[i] + failures) - lbeta(successes, failures);
    }
  }
  return total;
}

// log P(Y > y) if `above`, otherwise log P(Y <= y).
real log_tail(int kind, data real y, data real n, real a, real b, real c, int above) {
  if (kind <= 3) {
    real z = (above ? -1 : 1) * ((kind == 2 ? log(y) : y) - a) / b;
    if (kind == 3) return student_t_lcdf(z | c, 0, 1);
    return z > -30 ? log(0.5 * erfc(-z / sqrt2())) : std_normal_lcdf(z | );
  }
  if (kind == 4 || kind == 6) {
    real hazard = kind == 4 ? y / a : pow(y / a, b);
    return above ? -hazard : log1m_exp(-hazard);
  }
  if (kind == 5) return log(above ? gamma_q(b, y * b / a) : gamma_p(b, y * b / a));
  if (kind == 7) return log(above ? inc_beta((1 - a) * b, a * b, 1 - y) : inc_beta(a * b, (1 - a) * b, y));
  if (y < 0) return above ? 0 : negative_infinity();
  if (kind == 8) return log(above ? gamma_p(y + 1, a) : gamma_q(y + 1, a));
  if (kind == 9) return log(above ? inc_beta(y + 1, b, a / (a + b)) : inc_beta(b, y + 1, b / (a + b)));
  if (y >= n) return above ? negative_infinity() : 0;
  if (kind == 10) return log(above ? inc_beta(y + 1, n - y, a) : inc_beta(n - y, y + 1, 1 - a));
  real total = negative_infinity();
  for (count in to_int(above ? y + 1 : 0) : to_int(above ? n : y))
    total = log_sum_exp(total, lchoose(n, count) + lbeta(count + a * b, n - count + (1 - a) * b));
  return total - lbeta(a * b, (1 - a) * b);
}
