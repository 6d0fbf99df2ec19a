data {
  int N;
  array[N] int cones;
  vector[N] dbh;
}
transformed data {
  vector[N] log_dbh = log(dbh);
}
parameters {
  real log_a;
  real b;
  real<lower=0> k;
}
model {
  log_a ~ normal(0, 5);
  b ~ normal(0, 5);
  k ~ exponential(0.1);
  cones ~ neg_binomial_2_log(log_a + b * log_dbh, k);
}
generated quantities {
  vector[N] log_lik;
  for (i in 1 : N) log_lik[i] = neg_binomial_2_log_lpmf(cones[i] | log_a + b * log_dbh[i], k);
}
