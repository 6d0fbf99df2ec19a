data {
  int N;
  int K;
  matrix[N, K] x;
  array[N] int y;
}
parameters {
  real alpha;
  vector[K] beta;
}
model {
  alpha ~ normal(0, 5);
  beta ~ normal(0, 5);
  y ~ poisson_log_glm(x, alpha, beta);
}
