// The operations of a tape. Their numbers are places in OPERATION_CODES of tapes.py, counted from 1.

real of_one_row(int op, real a, real b, real c) {
  if (op == 12) return pow(a, b);
  if (op == 13) return sin(a);
  if (op == 14) return cos(a);
  if (op == 15) return tan(a);
  if (op == 16) return asin(a);
  if (op == 17) return acos(a);
  if (op == 18) return atan(a);
  if (op == 19) return sinh(a);
  if (op == 20) return cosh(a);
  if (op == 21) return tanh(a);
  if (op == 22) return asinh(a);
  if (op == 23) return acosh(a);
  if (op == 24) return atanh(a);
  if (op == 25) return logit(a);
  if (op == 26) return 0.5 * erfc(-a / sqrt2());
  if (op == 27) return inv_Phi(a);
  if (op == 28) return tgamma(a);
  if (op == 29) return lgamma(a);
  if (op == 30) return digamma(a);
  if (op == 31) return trigamma(a);
  if (op == 32) return abs(a);
  if (op == 33) return (a > 0) - (a < 0);
  if (op == 34) return floor(a);
  if (op == 35) return ceil(a);
  if (op == 36) return trunc(a);
  // R rounds a half to the even neighbour.
  if (op == 37) return abs(a - trunc(a)) == 0.5 ? 2 * round(a / 2) : round(a);
  if (op == 38) return a - b * floor(a / b);
  if (op == 39) return fmin(a, b);
  if (op == 40) return fmax(a, b);
  if (op == 41) return a != 0 ? b : c;
  if (op == 42) return a < b;
  if (op == 43) return a <= b;
  if (op == 44) return a > b;
  if (op == 45) return a >= b;
  if (op == 46) return a == b;
  if (op == 47) return a != b;
  if (op == 48) return a != 0 && b != 0;
  return a != 0 || b != 0;
}

vector of_all_rows(int op, vector a, vector b, vector c) {
  if (op == 1) return a + b;
  if (op == 2) return a - b;
  if (op == 3) return a .* b;
  if (op == 4) return a ./ b;
  if (op == 5) return -a;
  if (op == 6) return exp(a);
  if (op == 7) return expm1(a);
  if (op == 8) return log(a);
  if (op == 9) return log1p(a);
  if (op == 10) return sqrt(a);
  if (op == 11) return inv_logit(a);
  vector[rows(a)] result;
  for (i in 1 : rows(a)) result[i] = of_one_row(op, a[i], b[i], c[i]);
  return result;
}
