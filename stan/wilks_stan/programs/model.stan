// Any model of Wilks's, given as data, so that none needs compiling. tapes.py writes that data.
functions {
  #include operations.stan
  #include distributions.stan
  #include priors.stan
}
data {
  // The sampler moves in z, where centre + root * z is unconstrained and the posterior is near standard normal.
  int<lower=1> D;
  vector[D] centre;
  matrix[D, D] root;
  vector[D] lowest;
  vector[D] highest;
  array[D] int prior_kind;
  array[D] vector[3] prior_arguments;
  real prior_constant;
  // The first P parameters are the coefficients; one with a shared scale is location + scale * its parameter.
  int<lower=1> P;
  vector[P] location;
  array[P, 3] int scales;  // The global, the local, and the square of the slab's; 0 for none.

  int<lower=1> N;
  int<lower=0> design_width;
  matrix[N, design_width] design;
  int<lower=0> number_count;
  vector[number_count] numbers;
  int<lower=0> column_count;
  array[column_count] vector[N] columns;
  // A step is (operation, a, b, c), and fills the register of its own number. Operations below 0 load it.
  int<lower=1> T;
  array[T, 4] int steps;
  array[T] int by_row;

  int kind;
  array[4] int arguments;  // The registers of a, b, c and the chance of an extra zero; that is 0 for none.
  int<lower=0> wall_count;
  array[wall_count] int wall_register;
  array[wall_count] vector[2] wall_ends;
  vector[N] y;
  vector[N] n;
  int<lower=0, upper=1> fits_int;
  // Runs of rows with one weight and one kind of censoring: (first, last, side).
  int<lower=0> run_count;
  array[run_count, 3] int runs;
  vector[run_count] run_weight;
}
transformed data {
  array[fits_int * N] int counts;
  array[fits_int * N] int trials;
  for (i in 1 : fits_int * N) {
    counts[i] = to_int(y[i]);
    trials[i] = to_int(n[i]);
  }
  array[T] int slot;
  int row_slots = 0;
  for (t in 1 : T) {
    row_slots += by_row[t];
    slot[t] = row_slots;
  }
}
parameters {
  vector[D] z;
}
model {
  vector[D] x = centre + root * z;
  for (j in 1 : D) {
    real u = x[j];
    if (!is_inf(lowest[j]) && !is_inf(highest[j])) {
      x[j] = lowest[j] + (highest[j] - lowest[j]) * inv_logit(u);
      target += log(highest[j] - lowest[j]) + log_inv_logit(u) + log1m_inv_logit(u);
    } else if (!is_inf(lowest[j]) || !is_inf(highest[j])) {
      x[j] = is_inf(highest[j]) ? lowest[j] + exp(u) : highest[j] - exp(u);
      target += u;
    }
    target += log_prior(prior_kind[j], x[j], prior_arguments[j, 1], prior_arguments[j, 2], prior_arguments[j, 3]);
  }
  target += prior_constant;
  vector[P] theta = head(x, P);
  for (j in 1 : P) {
    if (scales[j, 1]) {
      real scale = x[scales[j, 1]] * (scales[j, 2] ? x[scales[j, 2]] : 1.0);
      if (scales[j, 3]) scale /= sqrt(1 + square(scale) / x[scales[j, 3]]);
      theta[j] = location[j] + scale * x[j];
    }
  }

  array[T] vector[1] single;
  array[row_slots] vector[N] rowwise;
  for (t in 1 : T) {
    int op = steps[t, 1];
    int a = steps[t, 2];
    int b = steps[t, 3];
    int c = steps[t, 4];
    if (op == -1) single[t, 1] = numbers[a];
    else if (op == -2) single[t, 1] = theta[a];
    else if (op == -3) rowwise[slot[t]] = columns[a];
    else if (op == -4) rowwise[slot[t]] = block(design, 1, c, N, b) * segment(theta, a, b);
    else if (op == -5) rowwise[slot[t]] = rep_vector(single[a, 1], N);
    else if (op == -6) rowwise[slot[t]] = columns[a] * single[b, 1];
    else if (op == -7) rowwise[slot[t]] = rowwise[slot[a]] * single[b, 1];
    else if (by_row[t]) rowwise[slot[t]] = of_all_rows(op, rowwise[slot[a]], rowwise[slot[b]], rowwise[slot[c]]);
    else single[t] = of_all_rows(op, single[a], single[b], single[c]);
  }

  int inside = 1;
  for (w in 1 : wall_count) {
    int at = slot[wall_register[w]];
    inside = inside && min(rowwise[at]) >= wall_ends[w, 1] && (is_inf(wall_ends[w, 2]) || max(rowwise[at]) <= wall_ends[w, 2]);
  }
  if (!inside) target += negative_infinity();
  for (r in 1 : inside * run_count) {
    int i = runs[r, 1];
    int j = runs[r, 2];
    int side = runs[r, 3];
    int a = slot[arguments[1]];
    int b = slot[arguments[2]];
    int c = slot[arguments[3]];
    real total = 0;
    if (side == 0) {
      total = log_density(kind, y[i : j], n[i : j], counts[i : fits_int * j], trials[i : fits_int * j],
                          rowwise[a, i : j], rowwise[b, i : j], rowwise[c, i : j], steps[arguments[2], 1] != -5);
    } else {
      for (row in i : j)
        total += log_tail(kind, y[row] - (side > 0 && kind >= 8), n[row], rowwise[a, row], rowwise[b, row], rowwise[c, row], side > 0);
    }
    if (arguments[4]) {
      // A row that an extra zero could explain is a run of its own.
      vector[j - i + 1] zero_chance = rowwise[slot[arguments[4]], i : j];
      total += sum(log1m(zero_chance));
      if (side < 0 || y[i] == 0) total = log_sum_exp(log(zero_chance[1]), total);
    }
    target += run_weight[r] * total;
  }
}
