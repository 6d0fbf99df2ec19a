data {
  int N;
  array[N] int cones;
  vector[N] dbh;
  array[N] int wave;
}
transformed data {
  vector[N] log_dbh = log(dbh);
}
parameters {
  vector[2] log_a;
  vector[2] b;
  vector<lower=0>[2] k;
}
model {
  log_a ~ normal(0, 5);
  b ~ normal(0, 5);
  k ~ exponential(0.1);
  cones ~ neg_binomial_2_log(log_a[wave] + b[wave] .* log_dbh, k[wave]);
}
generated quantities {
  vector[N] log_lik;
  for (i in 1 : N) log_lik[i] = neg_binomial_2_log_lpmf(cones[i] | log_a[wave[i]] + b[wave[i]] * log_dbh[i], k[wave[i]]);
}
