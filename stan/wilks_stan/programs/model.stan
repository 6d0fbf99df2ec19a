// Any model of Wilks's, given as data, so that none needs compiling. model_data.py writes that data, and source.py
// fills each name that follows a dollar sign from the engine's tables.
functions {
  // Stan's own function has an approximate gradient, so it is kept for where erfc underflows.
  real log_pnorm(real z) {
    return z > -30 ? log(0.5 * erfc(-z / sqrt2())) : std_normal_lcdf(z | );
  }
  real log_pbeta(real a, real b, real odds) {
    return log(fmax(inc_beta(a, b, 1 / (1 + 1 / odds)), 1e-300));
  }

  real of_one_row(int code, real a, real b, real c) {
    $scalar_operations
    fatal_error("Unknown operation ", code);
  }
  vector of_all_rows(int code, vector a, vector b, vector c) {
    $vector_operations
    vector[rows(a)] result;
    for (i in 1 : rows(a)) result[i] = of_one_row(code, a[i], b[i], c[i]);
    return result;
  }
  real log_prior(int code, real x, data vector given) {
    $priors
    fatal_error("Unknown prior ", code);
  }
  $distributions
  // Summed over the rows i to j. The arguments are the elements `at` of `rowwise`.
  real log_density(int code, data vector y, data vector n, data array[] int counts, data array[] int trials,
                   int second_varies, array[] vector rowwise, array[] int at, int i, int j) {
    $densities
    fatal_error("Unknown distribution ", code);
  }
  real row_density(int code, real y, real n, real a, real b, real c) {
    $rows
    fatal_error("Unknown distribution ", code);
  }

  // log P(Y > y) if `above`, otherwise log P(Y <= y).
  real row_tail(int code, real y, real n, int above, real a, real b, real c) {
    $tails
    fatal_error("Unknown distribution ", code);
  }

  // Summed over the rows i to j, by the steps of row_steps.py. The first turn runs those that all rows share.
  real by_steps(data array[,] int steps, int shared, data vector registers, data array[] vector known,
                array[] vector rowwise, array[] int at, int i, int j) {
    vector[rows(registers)] r = registers;
    real total = 0;
    for (turn in i - 1 : j) {
      int row = max(turn, i), t = turn < i ? 1 : shared + 1, last = turn < i ? shared : size(steps);
      while (t <= last) {
        int s = t, op = steps[t, 1], to = steps[t, 2], a = steps[t, 3], b = steps[t, 4];
        t += 1;
        if (op > $row_up_to || op < $row_column) r[to] = of_one_row(op, r[a], r[b], r[steps[s, 5]]);
        else if (op == $row_column) r[to] = known[a, row];
        else if (op == $row_argument) r[to] = rowwise[at[a], row];
        else if (op == $row_unless) t = r[a] != 0 ? t : b;
        else if (op == $row_jump) t = b;
        else if (op == $row_copy) r[to] = r[a];
        else if (op == $row_add) total += r[a];
        else if (op == $row_density)
          r[to] = row_density(steps[s, 8], r[a], r[b], r[steps[s, 5]], r[steps[s, 6]], r[steps[s, 7]]);
        else r[to] = row_tail(steps[s, 8], r[a], r[b], op == $row_above, r[steps[s, 5]], r[steps[s, 6]], r[steps[s, 7]]);
      }
    }
    return total;
  }

  // Of the visits to one site.
  real site_density(int code, data vector y, data vector logs, real state, vector p) {
    $sites
    fatal_error("Unknown distribution ", code);
  }

  void glm_lp(int code, data vector y, data array[] int counts, data array[] int trials, data matrix x,
              data vector shift, vector beta, real second) {
    $glms
  }
  real glm_constant(int code, data vector y, data vector n) {
    $glm_constants
    return 0;
  }
  // The correlations of a matrix with q rows, column by column, from its partial ones. See the engine's correlations.py.
  vector from_partial_lp(vector partial, int q) {
    matrix[q, q] factor = rep_matrix(0, q, q);
    vector[q] left = rep_vector(1, q);
    vector[rows(partial)] found;
    int at = 0;
    for (k in 1 : q - 1) {
      factor[k, k] = sqrt(left[k]);
      for (j in k + 1 : q) {
        at += 1;
        factor[j, k] = partial[at] * sqrt(left[j]);
        left[j] *= 1 - square(partial[at]);
        found[at] = dot_product(factor[j], factor[k]);
        target += 0.5 * (q - k - 1) * log1m(square(partial[at]));
      }
    }
    return found;
  }

  // A block's effects, group by group, from its q SDs and then its correlations, and from standard normal u.
  vector block_effects(vector entries, int q, vector u) {
    if (q == 1) return entries[1] * u;
    matrix[q, q] correlations = identity_matrix(q);
    int at = q;
    for (k in 1 : q - 1) {
      for (j in k + 1 : q) {
        at += 1;
        correlations[j, k] = $shrinkage * entries[at];
        correlations[k, j] = correlations[j, k];
      }
    }
    return to_vector(diag_pre_multiply(head(entries, q), cholesky_decompose(correlations)) * to_matrix(u, q, rows(u) %/% q));
  }

  // Polytope.constrained of the engine's transform.py.
  vector in_polytope_lp(vector u, data matrix normals, data vector offsets, data vector anchor) {
    vector[rows(offsets)] logs = anchor + normals * u;
    for (iteration in 1 : $most_steps) {
      vector[rows(offsets)] weights = exp(-logs);
      matrix[rows(u), rows(u)] precision = crossprod(diag_pre_multiply(sqrt(weights), normals));
      vector[rows(u)] y = mdivide_left_spd(precision, normals' * (1 - offsets .* weights));
      vector[rows(offsets)] change = (normals * y + offsets) .* weights - 1;
      real longest = max(abs(change));
      if (longest < $solved) {
        target += -log_determinant_spd(precision);
        return y;
      }
      logs += longest > 1 ? change * (log1p(longest) / longest) : change;
    }
    reject("The point is too near a constraint.");
  }
}
data {
  // The sampler moves in z, where u = centre + root * z is unconstrained and the posterior is near standard normal.
  int<lower=1> D;
  vector[D] centre;
  matrix[D, D] root;
  // From u to the parameters, as Transform in the engine's transform.py.
  vector[D] lowest;
  vector[D] highest;
  int<lower=0> coupled_count;
  array[coupled_count] int coupled;
  int<lower=0> face_count;
  matrix[face_count, coupled_count] normals;
  vector[face_count] offsets;
  vector[face_count] anchor;
  int<lower=0> mixed_count;
  array[mixed_count] int mixed;
  matrix[mixed_count, mixed_count] basis;

  int<lower=0> matrix_count;
  array[matrix_count, 2] int matrices;  // Of correlations: the first one's place, and the number of rows.
  array[D] int prior_code;
  array[D] vector[3] prior_arguments;
  real constant;
  // The first P parameters are the coefficients; one with a shared scale is location + scale * its parameter.
  int<lower=1> P;
  vector[P] location;
  array[P, 3] int scales;  // The global, the local, and the square of the slab's; 0 for none.

  // Random effects, as JointForm in the engine's joint.py.
  int<lower=0> Q;
  int<lower=0> block_count;
  array[block_count, 2] int shapes;
  int<lower=0> entry_count;
  array[entry_count] int entry_places;
  vector[entry_count] entry_values;

  int<lower=1> N;
  int<lower=0> design_width;
  matrix[N, design_width] design;
  array[design_width] int places;
  int<lower=0> code_count;
  array[code_count, N] int codes;
  // A GLM has no steps. Its linear predictor is design * head(theta, design_width) + shift.
  int<lower=0, upper=1> is_glm;
  vector[is_glm * N] shift;
  int<lower=0> second;  // The coefficient that is its second argument, or 0.
  int<lower=0> number_count;
  vector[number_count] numbers;
  int<lower=0> column_count;
  array[column_count] vector[N] columns;
  // A step is (opcode, a, b, c), and fills the register of its own number. See the engine's model/program.py.
  int<lower=0> T;
  array[T, 4] int steps;
  array[T] int by_row;

  int distribution;
  int<lower=0, upper=1> second_varies;
  int<lower=0> argument_count;
  array[argument_count] int arguments;  // Registers.
  int<lower=0> constraint_count;
  array[constraint_count] int constrained;
  array[constraint_count] vector[2] ranges;
  vector[N] y;
  vector[N] n;
  int<lower=0, upper=1> fits_int;
  int<lower=0> row_step_count, shared_step_count, register_count, known_count, log_count;
  array[row_step_count, 8] int row_steps;
  vector[register_count] registers;
  array[known_count] vector[N] known;
  vector[log_count] logs;  // The coefficients of an N-mixture's polynomials.
  // Runs of rows with one weight: (first, last, how they are summed, the first and the last of a site's logs).
  int<lower=0> run_count;
  array[run_count, 5] int runs;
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
  array[argument_count] int at = slot[arguments];
  real left_out = is_glm ? glm_constant(distribution, y, n) : 0;
}
parameters {
  vector[D] z;
  vector[Q] effects;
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
  }
  if (coupled_count) x[coupled] = in_polytope_lp(x[coupled], normals, offsets, anchor);
  if (mixed_count) x[mixed] = basis * x[mixed];
  for (m in 1 : matrix_count) {
    int first = matrices[m, 1];
    int last = first + choose(matrices[m, 2], 2) - 1;
    x[first : last] = from_partial_lp(x[first : last], matrices[m, 2]);
  }
  for (j in 1 : D) target += log_prior(prior_code[j], x[j], prior_arguments[j]);
  target += constant + left_out;
  vector[P + Q] theta;
  theta[1 : P] = head(x, P);
  for (j in 1 : P) {
    if (scales[j, 1]) {
      real scale = x[scales[j, 1]] * (scales[j, 2] ? x[scales[j, 2]] : 1.0);
      if (scales[j, 3]) scale /= sqrt(1 + square(scale) / x[scales[j, 3]]);
      theta[j] = location[j] + scale * x[j];
    }
  }

  if (Q) {
    vector[entry_count] entries = entry_values;
    for (e in 1 : entry_count) if (entry_places[e]) entries[e] = theta[entry_places[e]];
    int entries_used = 0;
    int effects_used = 0;
    for (b in 1 : block_count) {
      int q = shapes[b, 1];
      int count = q * shapes[b, 2];
      theta[P + effects_used + 1 : P + effects_used + count]
          = block_effects(segment(entries, entries_used + 1, choose(q + 1, 2)), q, segment(effects, effects_used + 1, count));
      entries_used += choose(q + 1, 2);
      effects_used += count;
    }
    target += std_normal_lpdf(effects);
  }
  if (is_glm) glm_lp(distribution, y, counts, trials, design, shift, head(theta, design_width), second ? theta[second] : 0);

  array[T] vector[1] single;
  array[row_slots] vector[N] rowwise;
  for (t in 1 : T) {
    int op = steps[t, 1];
    int a = steps[t, 2];
    int b = steps[t, 3];
    int c = steps[t, 4];
    if (op == $number) single[t, 1] = numbers[a];
    else if (op == $coefficient) single[t, 1] = theta[a];
    else if (op == $column) rowwise[slot[t]] = columns[a];
    else if (op == $design) rowwise[slot[t]] = block(design, 1, a, N, b) * theta[segment(places, a, b)];
    else if (op == $indexed) rowwise[slot[t]] = columns[a] .* theta[codes[b]];
    else if (op == $repeated) rowwise[slot[t]] = rep_vector(single[a, 1], N);
    else if (op == $column_times) rowwise[slot[t]] = columns[a] * single[b, 1];
    else if (op == $rows_times) rowwise[slot[t]] = rowwise[slot[a]] * single[b, 1];
    else if (by_row[t]) rowwise[slot[t]] = of_all_rows(op, rowwise[slot[a]], rowwise[slot[b]], rowwise[slot[c]]);
    else single[t] = of_all_rows(op, single[a], single[b], single[c]);
  }

  int inside = 1;
  for (k in 1 : constraint_count) {
    int s = slot[constrained[k]];
    inside = inside && min(rowwise[s]) >= ranges[k, 1] && (is_inf(ranges[k, 2]) || max(rowwise[s]) <= ranges[k, 2]);
  }
  if (!inside) target += negative_infinity();
  for (r in 1 : inside * run_count) {
    int i = runs[r, 1];
    int j = runs[r, 2];
    real total;
    if (runs[r, 3] == 0) {
      total = log_density(distribution, y[i : j], n[i : j], counts[i : fits_int * j], trials[i : fits_int * j],
                          second_varies, rowwise, at, i, j);
    } else if (runs[r, 3] == 1) {
      total = by_steps(row_steps, shared_step_count, registers, known, rowwise, at, i, j);
    } else {
      total = site_density(distribution, y[i : j], logs[runs[r, 4] : runs[r, 5]], rowwise[at[1], i], rowwise[at[2], i : j]);
    }
    target += run_weight[r] * total;
  }
}
