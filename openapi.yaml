openapi: 3.1.0
info:
  title: Wilks
  summary: Fits statistical models by likelihood and compares them.
  version: 0.1.0
paths:
  /v1/fits:
    post:
      tags:
      - Analyses
      summary: Fit one model by maximum likelihood
      operationId: fits
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_FitResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_FitResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FitRequest'
            example:
              data:
                example: fir
              model: cones ~ dnbinom(mu = a * dbh^b, size = k)
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: fit
        first: model
        selects: false
      security:
      - key: []
  /v1/comparisons:
    post:
      tags:
      - Analyses
      summary: Rank models and test nested ones
      operationId: comparisons
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_ComparisonResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_ComparisonResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ComparisonRequest'
            example:
              data:
                example: fir
              models:
              - name: negative_binomial
                formula: cones ~ dnbinom(mu = a * dbh^b, size = k)
              - name: poisson
                formula: cones ~ dpois(lambda = a * dbh^b)
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: compare
        first: models
        selects: false
      security:
      - key: []
  /v1/profiles:
    post:
      tags:
      - Analyses
      summary: Profile likelihood intervals
      operationId: profiles
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_ProfileResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_ProfileResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProfileRequest'
            example:
              data:
                example: reedfrog
              model: Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))
              derived:
                max_kill: 1 / h
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: profile_intervals
        first: model
        selects: false
      security:
      - key: []
  /v1/regions:
    post:
      tags:
      - Analyses
      summary: A joint region, and the likelihood at given points
      operationId: regions
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_RegionResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_RegionResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegionRequest'
            example:
              data:
                example: reedfrog
              model: Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))
              parameters:
              - a
              - h
              points:
              - a: 0.5
                h: 0.0125
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: joint_region
        first: model
        selects: false
      security:
      - key: []
  /v1/predictions:
    post:
      tags:
      - Analyses
      summary: Predict at new data
      operationId: predictions
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_PredictionResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_PredictionResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PredictionRequest'
            example:
              data:
                example: fir
              model: cones ~ dnbinom(mu = a * dbh^b, size = k)
              at:
                columns:
                  dbh:
                  - 5
                  - 10
                  - 15
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: predictions
        first: model
        selects: false
      security:
      - key: []
  /v1/bootstraps:
    post:
      tags:
      - Analyses
      summary: Parametric bootstrap intervals
      operationId: bootstraps
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_BootstrapResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_BootstrapResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BootstrapRequest'
            example:
              data:
                example: reedfrog
              model: Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))
              derived:
                max_kill: 1 / h
              seed: 1
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: bootstrap
        first: model
        selects: false
      security:
      - key: []
  /v1/diagnostics:
    post:
      tags:
      - Analyses
      summary: Check how well a model fits
      operationId: diagnostics
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_DiagnosticsResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_DiagnosticsResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DiagnosticsRequest'
            example:
              data:
                example: fir
              model: cones ~ dpois(lambda = a * dbh^b)
              seed: 1
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: diagnose
        first: model
        selects: false
      security:
      - key: []
  /v1/subsets:
    post:
      tags:
      - Analyses
      summary: Rank every subset of a model's terms
      operationId: subsets
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_SubsetsResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_SubsetsResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubsetsRequest'
            example:
              data:
                example: creepers
              model:
                formula: creepers ~ .
                family: poisson
              top: 10
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: all_subsets
        first: model
        selects: true
      security:
      - key: []
  /v1/regularizations:
    post:
      tags:
      - Analyses
      summary: Ridge and lasso paths
      operationId: regularizations
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_RegularizationResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_RegularizationResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegularizationRequest'
            example:
              data:
                example: creepers
              model:
                formula: creepers ~ .
                family: poisson
              alpha: 1
              seed: 1
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: regularize
        first: model
        selects: true
      security:
      - key: []
  /v1/cross-validations:
    post:
      tags:
      - Analyses
      summary: Score models on held-out rows
      operationId: cross_validations
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_CrossValidationResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_CrossValidationResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CrossValidationRequest'
            example:
              data:
                example: reedfrog
              models:
              - name: type1
                formula: Killed ~ dbinom(size = Initial, prob = a)
              - name: type2
                formula: Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))
              folds: loo
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: cross_validate
        first: models
        selects: false
      security:
      - key: []
  /v1/simulations:
    post:
      tags:
      - Analyses
      summary: Repeat a study from a known truth
      operationId: simulations
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_SimulationResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_SimulationResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SimulationRequest'
            example:
              data:
                columns:
                  x:
                  - 1
                  - 2
                  - 3
                  - 4
                  - 5
                  - 6
                  - 7
              truth: y ~ dnorm(mean = 2 * sqrt(x), sd = 0.5)
              models:
              - y ~ 1
              - y ~ x
              - y ~ poly(x, 6)
              seed: 1
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: simulate_study
        first: truth
        selects: false
      security:
      - key: []
  /v1/terms:
    post:
      tags:
      - Analyses
      summary: Test each term of a model
      operationId: terms
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_TermsResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_TermsResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TermsRequest'
            example:
              data:
                example: salamanders
              model:
                formula: count ~ mined * spp + cover
                family: negbin
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: term_tests
        first: model
        selects: false
      security:
      - key: []
  /v1/means:
    post:
      tags:
      - Analyses
      summary: Marginal means, slopes and their contrasts
      operationId: means
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_MeansResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_MeansResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MeansRequest'
            example:
              data:
                example: salamanders
              model:
                formula: count ~ mined * spp + cover
                family: negbin
              of: mined
              by: spp
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: marginal_means
        first: model
        selects: false
      security:
      - key: []
  /v1/posteriors:
    post:
      tags:
      - Analyses
      summary: Sample one model's posterior
      operationId: posteriors
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_PosteriorResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_PosteriorResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PosteriorRequest'
            example:
              data:
                example: fir
              model:
                formula: 'cones ~ dnbinom(mu = exp(log_a) * dbh^b, size = k)

                  log_a ~ normal(0, 5)

                  b ~ normal(0, 5)

                  k ~ exponential(0.1)'
              seed: 1
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: posterior
        first: model
        selects: false
      security:
      - key: []
  /v1/bayesian-comparisons:
    post:
      tags:
      - Analyses
      summary: Rank models by LOO, WAIC, DIC and Bayes factors
      operationId: bayesian_comparisons
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_BayesianComparisonResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_BayesianComparisonResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BayesianComparisonRequest'
            example:
              data:
                example: routes
              models:
              - name: trend
                formula: 'y ~ dnorm(mean = mu, sd = 0.15)

                  mu ~ normal(0, 0.05)'
              - name: none
                formula: y ~ dnorm(mean = 0, sd = 0.15)
              bayes_factors: true
              seed: 1
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: compare_posteriors
        first: models
        selects: false
      security:
      - key: []
  /v1/loo:
    post:
      tags:
      - Analyses
      summary: PSIS-LOO and WAIC of a log-likelihood matrix
      operationId: loo
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_LooResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_LooResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LooRequest'
            example:
              data:
                csv: 'log_lik.1,log_lik.2

                  -1.27,-1.077

                  -1.448,-0.988

                  -1.265,-1.08

                  -0.935,-1.665

                  -1.483,-0.976

                  -1.305,-1.055

                  -1.037,-1.337

                  -1.354,-1.028

                  -1.277,-1.073

                  -1.253,-1.089

                  -1.172,-1.156

                  -1.341,-1.035

                  -1.001,-1.414

                  -1.121,-1.212

                  -1.048,-1.318

                  -1.36,-1.025

                  -1.175,-1.153

                  -1.089,-1.253

                  -0.994,-1.432

                  -1.097,-1.241

                  -1.166,-1.162

                  -1.093,-1.247

                  -1.66,-0.936

                  -1.527,-0.963

                  -0.993,-2.511

                  -0.921,-1.978

                  -1.118,-1.215

                  -1.06,-1.296

                  -1.227,-1.108

                  -1.229,-1.107

                  -2.116,-0.93

                  -0.952,-1.574

                  -1.07,-1.281

                  -2.07,-0.926

                  -1.379,-1.016

                  -1.385,-1.014

                  -1.041,-1.329

                  -0.92,-1.843

                  -1.213,-1.119

                  -1.195,-1.134

                  -0.941,-1.628

                  -1.01,-1.393

                  -1.144,-1.185

                  -0.971,-1.5

                  -1.137,-1.192

                  -1.191,-1.138

                  -1.174,-1.154

                  -1.043,-1.326

                  -1.358,-1.026

                  -1.477,-0.978

                  -1.262,-1.082

                  -0.988,-1.447

                  -1.412,-1.002

                  -1.044,-1.325

                  -1.472,-0.98

                  -0.956,-1.556

                  -1.487,-0.975

                  -1.158,-1.17

                  -0.939,-1.638

                  -1.084,-1.26

                  -1.179,-1.149

                  -1.246,-1.094

                  -0.966,-1.516

                  -0.952,-1.572

                  -1.223,-1.111

                  -1.051,-1.312

                  -1.234,-1.102

                  -1.423,-0.997

                  -0.92,-1.843

                  -1.24,-1.098

                  -1.627,-0.941

                  -1.088,-1.254

                  -0.99,-1.444

                  -1.42,-0.999

                  -1.24,-1.098

                  -1.479,-0.977

                  -1.077,-1.27

                  -0.925,-1.755

                  -1.134,-1.196

                  -1.055,-1.305

                  -1.429,-0.995

                  -1.221,-1.113

                  -0.92,-1.833

                  -0.944,-1.613

                  -1.474,-0.979

                  -1.391,-1.011

                  -1.018,-1.376

                  -1.164,-1.164

                  -1.305,-1.055

                  -1.313,-1.05

                  -1.471,-0.98

                  -1.241,-1.097

                  -1.138,-1.191

                  -1.097,-1.242

                  -1.549,-0.958

                  -0.939,-2.2

                  -1.127,-1.204

                  -1.173,-1.155

                  -0.927,-1.726

                  -1.266,-1.08

                  '
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: psis_loo
        first: data
        selects: false
      security:
      - key: []
  /v1/model-probabilities:
    post:
      tags:
      - Analyses
      summary: Spike-and-slab probabilities of terms
      operationId: model_probabilities
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_ModelProbabilitiesResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_ModelProbabilitiesResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ModelProbabilitiesRequest'
            example:
              data:
                example: creepers
              model:
                formula: 'creepers ~ .

                  intercept ~ normal(0, 5)

                  slopes ~ normal(0, 0.5)'
                family: poisson
              top: 10
              seed: 1
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: model_probabilities
        first: model
        selects: true
      security:
      - key: []
  /v1/dags:
    post:
      tags:
      - Analyses
      summary: What a causal diagram says to adjust for
      operationId: dags
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_DagResult_'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_DagResult_'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DagRequest'
            example:
              dag: age -> big_trees -> creepers; age -> creepers; big_trees -> insects <- creepers
              exposure: big_trees
              outcome: creepers
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Cache-Control
        in: header
        description: '`no-cache` computes afresh, where an equal request''s result might be shared.'
        schema:
          type: string
      x-client:
        function: causal_diagram
        first: dag
        selects: false
      security:
      - key: []
  /v1/jobs:
    get:
      tags:
      - Jobs
      summary: List Jobs
      description: The caller's own, newest first.
      operationId: list_jobs
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          default: 0
          title: Offset
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/JobSummary'
                title: Response List Jobs
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/jobs/{job_id}:
    get:
      tags:
      - Jobs
      summary: Read Job
      operationId: read_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      - name: format
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: 'In place of Accept: json, text, csv, markdown or html.'
          title: Format
        description: 'In place of Accept: json, text, csv, markdown or html.'
      - name: table
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: For CSV, a field of the result, `summary`, or a table's number in the report.
          title: Table
        description: For CSV, a field of the result, `summary`, or a table's number in the report.
      - name: plots
        in: query
        required: false
        schema:
          type: boolean
          description: False leaves the plots out of an HTML report.
          default: true
          title: Plots
        description: False leaves the plots out of an HTML report.
      - name: details
        in: query
        required: false
        schema:
          type: boolean
          description: True adds to text all else that a report says.
          default: false
          title: Details
        description: True adds to text all else that a report says.
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 600
          minimum: 0
          description: Seconds to wait for its end.
          default: 0
          title: Wait
        description: Seconds to wait for its end.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_dict_str__Any__'
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/markdown:
              schema:
                type: string
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - Jobs
      summary: End Job
      description: Cancels a job that is queued or running, and removes one that has finished.
      operationId: end_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job_NoneType_'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '204':
          description: Removed.
      security:
      - key: []
  /v1/jobs/{job_id}/request:
    get:
      tags:
      - Jobs
      summary: Read Request
      description: What was posted to make an analysis's job.
      operationId: read_request
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Read Request
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/jobs/{job_id}/plots/{name}:
    get:
      tags:
      - Jobs
      summary: Read Plot
      description: One of the job's `plots`, as SVG, PNG or a Vega-Lite spec.
      operationId: read_plot
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      - name: name
        in: path
        required: true
        schema:
          type: string
          title: Name
      - name: format
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: 'In place of Accept: svg, png or json.'
          title: Format
        description: 'In place of Accept: svg, png or json.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Read Plot
            image/svg+xml:
              schema:
                type: string
            image/png:
              schema:
                type: string
            application/vnd.vegalite+json:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/jobs/{job_id}/draws:
    get:
      tags:
      - Jobs
      summary: Read Draws
      description: A posterior's draws, as R's posterior and ArviZ read them.
      operationId: read_draws
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            text/csv:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/vocabulary:
    get:
      tags:
      - Editing
      summary: Read Vocabulary
      operationId: read_vocabulary
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vocabulary'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/previews/models:
    post:
      tags:
      - Editing
      summary: Preview Models
      description: How each model reads, or its fault. Nothing is fitted.
      operationId: preview_models
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ModelsPreviewRequest'
            example:
              models:
              - cones ~ dpois(a * dbh^b)
              columns:
              - dbh
              - cones
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ModelPreview'
                type: array
                title: Response Preview Models
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/previews/diagram:
    post:
      tags:
      - Editing
      summary: Preview Diagram
      description: A causal diagram as a picture.
      operationId: preview_diagram
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Causal'
            example:
              dag: age -> trees -> birds; age -> birds
              exposure: trees
              outcome: birds
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            image/svg+xml:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/datasets:
    post:
      tags:
      - Data
      summary: Upload Dataset
      description: Reads CSV, TSV, a whitespace table, xlsx or JSON. Answers 200 if the caller already has the same table.
      operationId: upload_dataset
      parameters:
      - name: decimal
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - point
            - comma
            type: string
          - type: 'null'
          title: Decimal
      - name: dates
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - dmy
            - mdy
            type: string
          - type: 'null'
          title: Dates
      - name: earliest_year
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9900
            minimum: 1000
          - type: 'null'
          description: A two-digit year lies in the hundred years that begin with this one.
          title: Earliest Year
        description: A two-digit year lies in the hundred years that begin with this one.
      - name: separator
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: One punctuation mark, or `comma`, `semicolon`, `tab`, `space` or `bar`.
          title: Separator
        description: One punctuation mark, or `comma`, `semicolon`, `tab`, `space` or `bar`.
      - name: skip
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 2000000
            minimum: 0
          - type: 'null'
          description: The lines above the header.
          title: Skip
        description: The lines above the header.
      - name: missing
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 10000
            maxItems: 50
          - type: 'null'
          description: What stands for a missing value, in place of `NA` and the other usual codes. An empty cell always does.
          title: Missing
        description: What stands for a missing value, in place of `NA` and the other usual codes. An empty cell always does.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
          - type: 'null'
          title: Name
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnedDataset'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnedDataset'
          description: OK
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: 'dbh,cones

              9.4,19

              10.6,42

              '
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
      security:
      - key: []
    get:
      tags:
      - Data
      summary: List Datasets
      description: The caller's own and those shared with their course, newest first.
      operationId: list_datasets
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          default: 0
          title: Offset
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/OwnedDataset'
                title: Response List Datasets
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/datasets/{dataset_id}:
    get:
      tags:
      - Data
      summary: Read Dataset
      operationId: read_dataset
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          title: Dataset Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnedDataset'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - Data
      summary: Delete Dataset
      description: Results that were computed from it stay.
      operationId: delete_dataset
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          title: Dataset Id
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/datasets/{dataset_id}/csv:
    get:
      tags:
      - Data
      summary: Download Dataset
      operationId: download_dataset
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          title: Dataset Id
      responses:
        '200':
          description: Successful Response
          content:
            text/csv:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/datasets/{dataset_id}/sharing:
    put:
      tags:
      - Data
      summary: Share Dataset
      description: Lets everyone in the course read and analyse it.
      operationId: share_dataset
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          title: Dataset Id
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - Data
      summary: Unshare Dataset
      operationId: unshare_dataset
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          title: Dataset Id
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/examples:
    get:
      tags:
      - Data
      summary: List Examples
      operationId: list_examples
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Example'
                type: array
                title: Response List Examples
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/examples/{name}:
    get:
      tags:
      - Data
      summary: Read Example
      operationId: read_example
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          title: Name
      responses:
        '200':
          description: Successful Response
          content:
            text/csv: {}
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /healthz:
    get:
      tags:
      - Health
      summary: Check Alive
      operationId: check_alive
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /readyz:
    get:
      tags:
      - Health
      summary: Check Ready
      operationId: check_ready
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: No worker can take a job, or the database is away.
      security: []
  /v1/me:
    get:
      tags:
      - Courses
      summary: Read Identity
      operationId: read_identity
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Identity'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/session:
    post:
      tags:
      - Courses
      summary: Begin Session
      description: Trades a key for a token that lasts 8 hours, so that a browser need not keep the key.
      operationId: begin_session
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - Courses
      summary: End Session
      operationId: end_session
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/keys:
    get:
      tags:
      - Courses
      summary: List Keys
      operationId: list_keys
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Key'
                type: array
                title: Response List Keys
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    post:
      tags:
      - Courses
      summary: Create Key
      description: A key to the caller's course. From the first one on, every call needs a key.
      operationId: create_key
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
            example:
              name: student-1
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinkedKey'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/keys/{key_id}:
    delete:
      tags:
      - Courses
      summary: Revoke Key
      description: Its sessions end. Its holder's records stay.
      operationId: revoke_key
      parameters:
      - name: key_id
        in: path
        required: true
        schema:
          type: string
          title: Key Id
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/students:
    get:
      tags:
      - Courses
      summary: List Students
      operationId: list_students
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Student'
                type: array
                title: Response List Students
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    post:
      tags:
      - Courses
      summary: Enrol Students
      description: Enrols all of them or none, and gives each a sign-in link, which is shown this once.
      operationId: enrol_students
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EnrolmentRequest'
            example:
              students:
              - name: student-1@example.edu
                display_name: Student One
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Enrolment'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/students/{student}:
    get:
      tags:
      - Courses
      summary: Export Student
      operationId: export_student
      parameters:
      - name: student
        in: path
        required: true
        schema:
          type: string
          title: Student
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StudentRecords'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - Courses
      summary: Erase Student
      description: Removes their keys, datasets, jobs, submissions and scores. What an LMS was sent stays there.
      operationId: erase_student
      parameters:
      - name: student
        in: path
        required: true
        schema:
          type: string
          title: Student
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/previews/class-list:
    post:
      tags:
      - Courses
      summary: Preview Class List
      description: Who is in a list of names, a CSV file or a workbook, and who of them is new. Nobody is enrolled.
      operationId: preview_class_list
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: 'name,email

              Student One,student-1@example.edu

              '
          multipart/form-data:
            schema:
              properties:
                file:
                  type: string
                  format: binary
              type: object
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ListedStudent'
                type: array
                title: Response Preview Class List
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/courses:
    post:
      tags:
      - Courses
      summary: Create Course
      description: 'A new term: a course with unpublished copies of these assignments, no students, and a key for the caller.'
      operationId: create_course
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CourseRequest'
            example:
              title: Ecology, next spring
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewCourse'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments:
    post:
      tags:
      - Assignments
      summary: Create Assignment
      description: Runs every question, and refuses the assignment if any is broken.
      operationId: create_assignment
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AssignmentRequest'
            example:
              title: Fir cones
              data:
                example: fir
              questions:
              - name: b
                analysis: fits
                answer: coefficients[b].estimate
                request:
                  model: cones ~ dnbinom(mu = a * dbh^b, size = k)
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      security:
      - key: []
    get:
      tags:
      - Assignments
      summary: List Assignments
      description: Those of the caller's course, newest first.
      operationId: list_assignments
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          default: 0
          title: Offset
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Assignment'
                title: Response List Assignments
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}:
    get:
      tags:
      - Assignments
      summary: Read Assignment
      operationId: read_assignment
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    patch:
      tags:
      - Assignments
      summary: Change Assignment
      description: Changes what is given. New `questions` regrade all work, and nothing changes until that has succeeded.
      operationId: change_assignment
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AssignmentChange'
            example:
              attempts: 3
      security:
      - key: []
    delete:
      tags:
      - Assignments
      summary: Delete Assignment
      description: With its submissions.
      operationId: delete_assignment
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/copies:
    post:
      tags:
      - Assignments
      summary: Copy Assignment
      description: Of one in this course, or of an earlier one. The copy is unpublished, and has no dates and no work.
      operationId: copy_assignment
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
      security:
      - key: []
  /v1/assignments/{assignment_id}/export:
    get:
      tags:
      - Assignments
      summary: Export Assignment
      description: What a POST needs to set it again anywhere, with its data and its seed. It holds the answers.
      operationId: export_assignment
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Export Assignment
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/earlier-assignments:
    get:
      tags:
      - Assignments
      summary: List Earlier Assignments
      description: Those that the caller set in other courses of their LMS.
      operationId: list_earlier_assignments
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/EarlierAssignment'
                type: array
                title: Response List Earlier Assignments
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/example-assignments:
    get:
      tags:
      - Assignments
      summary: List Example Assignments
      description: Ready assignments on the example data. Each is the body of a POST.
      operationId: list_example_assignments
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  additionalProperties: true
                  type: object
                type: array
                title: Response List Example Assignments
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/data/{name}:
    get:
      tags:
      - Assignments
      summary: Download Data
      description: The student's own version, if the assignment gives each one.
      operationId: download_data
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: name
        in: path
        required: true
        schema:
          type: string
          title: Name
      - name: student
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
          - type: 'null'
          description: For an instructor or a grader, the student in question.
          title: Student
        description: For an instructor or a grader, the student in question.
      - name: original
        in: query
        required: false
        schema:
          type: boolean
          description: For an instructor, true gives the data from which students' own versions are drawn.
          default: false
          title: Original
        description: For an instructor, true gives the data from which students' own versions are drawn.
      responses:
        '200':
          description: Successful Response
          content:
            text/csv:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
      security:
      - key: []
    post:
      tags:
      - Assignments
      summary: Take Data
      description: Adds the same data to the caller's datasets, with the order of its levels, which a CSV file would lose.
      operationId: take_data
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: name
        in: path
        required: true
        schema:
          type: string
          title: Name
      - name: student
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
          - type: 'null'
          description: For an instructor or a grader, the student in question.
          title: Student
        description: For an instructor or a grader, the student in question.
      - name: original
        in: query
        required: false
        schema:
          type: boolean
          description: For an instructor, true gives the data from which students' own versions are drawn.
          default: false
          title: Original
        description: For an instructor, true gives the data from which students' own versions are drawn.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnedDataset'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
      security:
      - key: []
  /v1/assignments/{assignment_id}/key:
    get:
      tags:
      - Assignments
      summary: Read Key
      description: The `definition` with its seed, and what each question accepts, of that `student` if one is named.
      operationId: read_key
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: student
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
          - type: 'null'
          description: For an instructor or a grader, the student in question.
          title: Student
        description: For an instructor or a grader, the student in question.
      - name: own
        in: query
        required: false
        schema:
          type: boolean
          description: True gives the key to the caller's own version of the data, which is what they download.
          default: false
          title: Own
        description: True gives the key to the caller's own version of the data, which is what they download.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShownKey'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
      security:
      - key: []
  /v1/assignments/{assignment_id}/trials:
    post:
      tags:
      - Assignments
      summary: Try Answers
      description: The marks that these answers would get from that `student`. Nothing is recorded.
      operationId: try_answers
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grade'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubmissionRequest'
            example:
              answers:
                b: 2.32
      security:
      - key: []
  /v1/jobs/{job_id}/askables:
    get:
      tags:
      - Assignments
      summary: List Askables
      description: What a question could ask about this job's result.
      operationId: list_askables
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Askables'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/draft:
    get:
      tags:
      - Assignments
      summary: Read Draft
      description: The caller's own.
      operationId: read_draft
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Draft'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    put:
      tags:
      - Assignments
      summary: Save Draft
      description: Keeps the answers, and says how each would be read. It marks nothing, and costs no attempt.
      operationId: save_draft
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Draft'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DraftRequest'
            example:
              answers:
                b: '[1] 2.32'
      security:
      - key: []
  /v1/assignments/{assignment_id}/class:
    get:
      tags:
      - Assignments
      summary: Read Class
      description: Each student's standing, and how each question has gone.
      operationId: read_class
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassProgress'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/gradebook:
    get:
      tags:
      - Assignments
      summary: Download Gradebook
      description: A row for each student of the course, with the score that counts.
      operationId: download_gradebook
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            text/csv:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/score:
    put:
      tags:
      - Assignments
      summary: Set Score
      operationId: set_score
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: student
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 200
          title: Student
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Override'
            example:
              score: 1
              comment: Agreed in class.
      security:
      - key: []
    delete:
      tags:
      - Assignments
      summary: Remove Score
      description: The student's submissions count again.
      operationId: remove_score
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: student
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 200
          title: Student
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/regrade-previews:
    post:
      tags:
      - Assignments
      summary: Preview Regrade
      description: Whose scores a PATCH with this body would change. It changes nothing, and that PATCH reuses its work.
      operationId: preview_regrade
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Regrade'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not finished yet. Read `Location`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AssignmentChange'
            example:
              counts: last
      security:
      - key: []
  /v1/assignments/{assignment_id}/regrades/{regrade_id}:
    get:
      tags:
      - Assignments
      summary: Read Regrade
      description: A regrade, or the latest preview of one.
      operationId: read_regrade
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: regrade_id
        in: path
        required: true
        schema:
          type: string
          title: Regrade Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Regrade'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/extensions:
    get:
      tags:
      - Assignments
      summary: List Extensions
      operationId: list_extensions
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/GrantedExtension'
                title: Response List Extensions
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/extension:
    get:
      tags:
      - Assignments
      summary: Read Extension
      description: Its fields are null if the student has none. A student can read only their own.
      operationId: read_extension
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: student
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 200
          title: Student
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GrantedExtension'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    put:
      tags:
      - Assignments
      summary: Grant Extension
      description: Sets the fields that are given, and leaves the other as it is. Null takes one back.
      operationId: grant_extension
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: student
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 200
          title: Student
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Extension'
            example:
              attempts: 5
      security:
      - key: []
    delete:
      tags:
      - Assignments
      summary: Remove Extension
      description: Work that was on time when it was handed in stays so.
      operationId: remove_extension
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: student
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 200
          title: Student
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/submissions:
    post:
      tags:
      - Assignments
      summary: Submit Answers
      description: One that is refused costs no attempt. Nor do the same answers again, which give the earlier submission.
      operationId: submit_answers
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - gradescope
          - prairielearn
          type: string
          description: '`gradescope` and `prairielearn` give that autograder''s results.json.'
          default: json
          title: Format
        description: '`gradescope` and `prairielearn` give that autograder''s results.json.'
      - name: Prefer
        in: header
        description: '`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: Any text. A retry with the same one gets the same submission.
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/Submission'
                - type: object
                  additionalProperties: true
                title: Response Submit Answers
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not graded yet.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Submission'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubmissionRequest'
            example:
              student: student-1
              answers:
                b: 2.32
      security:
      - key: []
    get:
      tags:
      - Assignments
      summary: List Submissions
      description: Newest first. A student sees their own.
      operationId: list_submissions
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          default: 0
          title: Offset
      - name: student
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
          - type: 'null'
          title: Student
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Submission'
                title: Response List Submissions
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/submissions/{submission_id}:
    get:
      tags:
      - Assignments
      summary: Read Submission
      operationId: read_submission
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: submission_id
        in: path
        required: true
        schema:
          type: string
          title: Submission Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - gradescope
          - prairielearn
          type: string
          description: '`gradescope` and `prairielearn` give that autograder''s results.json.'
          default: json
          title: Format
        description: '`gradescope` and `prairielearn` give that autograder''s results.json.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/Submission'
                - type: object
                  additionalProperties: true
                title: Response Read Submission
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not graded yet.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Submission'
      security:
      - key: []
    delete:
      tags:
      - Assignments
      summary: Cancel Submission
      description: Withdraws one that is not graded yet. It then costs no attempt.
      operationId: cancel_submission
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: submission_id
        in: path
        required: true
        schema:
          type: string
          title: Submission Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Submission'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /lti/login:
    get:
      tags:
      - LTI
      summary: Begin Login
      operationId: begin_login
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
    post:
      tags:
      - LTI
      summary: Post Login
      operationId: post_login
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /lti/launch:
    post:
      tags:
      - LTI
      summary: Launch
      operationId: launch
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /lti/jwks:
    get:
      tags:
      - LTI
      summary: Read Public Keys
      operationId: read_public_keys
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                additionalProperties: true
                type: object
                title: Response Read Public Keys
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /lti/canvas.json:
    get:
      tags:
      - LTI
      summary: Read Canvas Configuration
      description: What Canvas needs to make a developer key.
      operationId: read_canvas_configuration
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                additionalProperties: true
                type: object
                title: Response Read Canvas Configuration
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /v1/lti/links:
    post:
      tags:
      - LTI
      summary: Link Assignment
      description: Signs the answer to the Deep Linking launch that began this session.
      operationId: link_assignment
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinkRequest'
            example:
              assignment: '00000000000000000000000000000000'
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Link'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/lti/course:
    put:
      tags:
      - LTI
      summary: Join Course
      description: Makes this session's LMS course use an existing course, and gives the `token` of a session in it.
      operationId: join_course
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JoinRequest'
            example:
              key: wilks_…
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                additionalProperties:
                  type: string
                type: object
                title: Response Join Course
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/lti/students:
    post:
      tags:
      - LTI
      summary: Fetch Class List
      description: Enrols the students whom the course's LMS lists, and gives the whole class.
      operationId: fetch_class_list
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Student'
                type: array
                title: Response Fetch Class List
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /v1/assignments/{assignment_id}/deliveries:
    get:
      tags:
      - LTI
      summary: List Deliveries
      description: Where each student's score stands with the LMS.
      operationId: list_deliveries
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Delivery'
                title: Response List Deliveries
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    post:
      tags:
      - LTI
      summary: Resend Scores
      description: Everyone's, or one student's.
      operationId: resend_scores
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          title: Assignment Id
      - name: student
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
          - type: 'null'
          title: Student
      responses:
        '204':
          description: Successful Response
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /metrics:
    get:
      tags:
      - Health
      summary: Read Metrics
      description: For Prometheus. Once there are keys, it needs one of the course `operators`.
      operationId: read_metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain: {}
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
components:
  schemas:
    Acceptance:
      properties:
        summary:
          items:
            type: string
          type: array
          title: Summary
        numbers:
          items:
            $ref: '#/components/schemas/AcceptedNumber'
          type: array
          title: Numbers
      type: object
      required:
      - summary
      - numbers
      title: Acceptance
      description: What a question accepts, in words.
    AcceptedNumber:
      properties:
        label:
          type: string
          title: Label
        value:
          type: string
          title: Value
        passes:
          type: string
          title: Passes
        slips:
          items:
            $ref: '#/components/schemas/CaughtSlip'
          type: array
          title: Slips
      type: object
      required:
      - label
      - value
      - passes
      - slips
      title: AcceptedNumber
    Accuracy:
      properties:
        name:
          type: string
          title: Name
        truth:
          anyOf:
          - type: number
          - type: 'null'
          title: Truth
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
        bias:
          anyOf:
          - type: number
          - type: 'null'
          title: Bias
        variance:
          anyOf:
          - type: number
          - type: 'null'
          title: Variance
        mse:
          anyOf:
          - type: number
          - type: 'null'
          title: Mse
          description: bias² + variance.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
          description: These enclose 95% of the replicates.
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
      type: object
      required:
      - name
      - truth
      - mean
      - bias
      - variance
      - mse
      - lower
      - upper
      title: Accuracy
    Allowance:
      additionalProperties: false
      description: What a key may use. A limit that is not given is the usual one for its role.
      properties:
        requests_per_minute:
          anyOf:
          - maximum: 10000000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          title: Requests Per Minute
        jobs:
          anyOf:
          - maximum: 1000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: Queued or running at once.
          title: Jobs
        storage_mb:
          anyOf:
          - exclusiveMinimum: 0
            maximum: 10000000
            type: number
          - type: 'null'
          default: null
          title: Storage Mb
      title: Allowance
      type: object
    AlphaSummary:
      properties:
        alpha:
          type: number
          title: Alpha
        lambda_min:
          type: number
          title: Lambda Min
        lambda_1se:
          type: number
          title: Lambda 1Se
        cv_mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Cv Mean
        cv_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Cv Se
        nonzero:
          type: integer
          title: Nonzero
      type: object
      required:
      - alpha
      - lambda_min
      - lambda_1se
      - cv_mean
      - cv_se
      - nonzero
      title: AlphaSummary
    AnswerReading:
      properties:
        text:
          type: string
          title: Text
          default: ''
        table:
          items:
            items:
              type: string
            type: array
          type: array
          title: Table
          description: The header and the rows of a table.
        doubtful:
          type: boolean
          title: Doubtful
          description: Whether it is plainly amiss, though it would be accepted and marked.
          default: false
        problem:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it cannot be read. A submission with this answer would be refused.
      type: object
      required:
      - text
      - table
      - doubtful
      - problem
      title: AnswerReading
      description: How an answer is understood. It says nothing of whether the answer is right.
    Arrow:
      properties:
        source:
          type: string
          title: Source
        target:
          type: string
          title: Target
        arrow:
          type: string
          enum:
          - ->
          - <->
          title: Arrow
        x:
          anyOf:
          - type: number
          - type: 'null'
          title: X
          description: The control point of a curved arrow.
        y:
          anyOf:
          - type: number
          - type: 'null'
          title: Y
      type: object
      required:
      - source
      - target
      - arrow
      - x
      - y
      title: Arrow
    Askable:
      properties:
        label:
          type: string
          title: Label
        answer:
          type: string
          title: Answer
        kind:
          type: string
          enum:
          - number
          - interval
          - name
          - terms
          - table
          - model
          title: Kind
        value:
          type: string
          title: Value
          description: As the result has it.
        choices:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Choices
      type: object
      required:
      - label
      - answer
      - kind
      - value
      - choices
      title: Askable
      description: One thing that a question could ask for. `answer`, `kind` and `choices` are that question's.
    AskableRow:
      properties:
        name:
          type: string
          title: Name
        label:
          type: string
          title: Label
        numbers:
          items:
            $ref: '#/components/schemas/Askable'
          type: array
          title: Numbers
        interval:
          anyOf:
          - $ref: '#/components/schemas/Askable'
          - type: 'null'
      type: object
      required:
      - name
      - label
      - numbers
      - interval
      title: AskableRow
    AskableTable:
      properties:
        title:
          type: string
          title: Title
        answer:
          anyOf:
          - type: string
          - type: 'null'
          title: Answer
          description: For a question on several of its rows. Null for the figures of the result as a whole.
        columns:
          additionalProperties:
            type: string
          type: object
          title: Columns
          description: The label of each, by the name that a question's `columns` would have.
        rows:
          items:
            $ref: '#/components/schemas/AskableRow'
          type: array
          title: Rows
        row_names:
          items:
            type: string
          type: array
          title: Row Names
          description: Those that a question's `rows` can list, in an order that gives no ranking away.
      type: object
      required:
      - title
      - answer
      - columns
      - rows
      - row_names
      title: AskableTable
    Askables:
      properties:
        tables:
          items:
            $ref: '#/components/schemas/AskableTable'
          type: array
          title: Tables
        others:
          items:
            $ref: '#/components/schemas/Askable'
          type: array
          title: Others
          description: Names, sets of terms and models.
      type: object
      required:
      - tables
      - others
      title: Askables
    AskedQuestion:
      properties:
        name:
          type: string
          title: Name
        prompt:
          type: string
          title: Prompt
        points:
          type: number
          title: Points
        kind:
          type: string
          enum:
          - number
          - interval
          - name
          - terms
          - table
          - model
          title: Kind
        columns:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Columns
        column_labels:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Column Labels
          description: The same in words.
        digits:
          anyOf:
          - type: integer
          - type: 'null'
          title: Digits
          description: The fewest significant digits that a number may be rounded to.
        rows:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Rows
        choices:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Choices
        datasets:
          items:
            type: string
          type: array
          title: Datasets
        reference_levels:
          additionalProperties:
            type: string
          type: object
          title: Reference Levels
          description: For each column of labels, the level that coefficients are measured from. R may choose another by itself.
      type: object
      required:
      - name
      - prompt
      - points
      - kind
      - columns
      - column_labels
      - digits
      - rows
      - choices
      - datasets
      - reference_levels
      title: AskedQuestion
      description: A question as students see it.
    Assignment:
      properties:
        id:
          type: string
          title: Id
        title:
          type: string
          title: Title
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
          description: Of the job that computes its answers.
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        state:
          type: string
          enum:
          - unpublished
          - scheduled
          - open
          - late
          - closed
          - archived
          title: State
          description: For a student, by their own deadline. `late` is past it, but still taking work.
        published:
          type: boolean
          title: Published
        archived:
          type: boolean
          title: Archived
        workbench:
          type: boolean
          title: Workbench
        opens_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Opens At
        attempts:
          anyOf:
          - type: integer
          - type: 'null'
          title: Attempts
          description: With the student's extension, as is `due_at`.
        due_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Due At
        late_credit:
          anyOf:
          - type: number
          - type: 'null'
          title: Late Credit
        counts:
          type: string
          enum:
          - best
          - last
          title: Counts
        personal:
          type: boolean
          title: Personal
        max_score:
          type: number
          title: Max Score
        questions:
          items:
            $ref: '#/components/schemas/AskedQuestion'
          type: array
          title: Questions
        datasets:
          additionalProperties:
            type: string
          type: object
          title: Datasets
          description: Paths of CSV files, by name.
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
          description: For instructors only.
        revision:
          type: string
          title: Revision
          description: Changes whenever the questions do.
        mended_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Mended At
          description: When the questions last changed.
        regrade:
          anyOf:
          - type: string
          - type: 'null'
          title: Regrade
          description: For instructors, the path of a regrade that is under way.
        submitted:
          anyOf:
          - type: integer
          - type: 'null'
          title: Submitted
          description: For instructors and graders, how many students have handed in work.
        standing:
          anyOf:
          - $ref: '#/components/schemas/Standing'
          - type: 'null'
          description: For a student, their own.
      type: object
      required:
      - id
      - title
      - status
      - error
      - state
      - published
      - archived
      - workbench
      - opens_at
      - attempts
      - due_at
      - late_credit
      - counts
      - personal
      - max_score
      - questions
      - datasets
      - warnings
      - revision
      - mended_at
      - regrade
      - submitted
      - standing
      title: Assignment
    Average:
      properties:
        name:
          type: string
          title: Name
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
          description: √Σ w (se² + (b − average)²), which is MuMIn's `Std. Error`.
        r_adjusted_se:
          anyOf:
          - type: number
          - type: 'null'
          title: R Adjusted Se
          description: MuMIn's `Adjusted SE`, which first widens each se by t / z.
      type: object
      required:
      - name
      - estimate
      - se
      - r_adjusted_se
      title: Average
    BayesianComparisonResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        best:
          anyOf:
          - type: string
          - type: 'null'
          title: Best
          description: By `elpd_loo`.
        subset:
          anyOf:
          - type: string
          - type: 'null'
          title: Subset
          description: The rows that every model could use. Give it to another analysis of one of them, to keep those rows.
        n:
          type: integer
          title: N
        level:
          type: number
          title: Level
        seed:
          type: integer
          title: Seed
        table:
          items:
            $ref: '#/components/schemas/BayesianRow'
          type: array
          title: Table
        rows:
          items:
            type: integer
          type: array
          title: Rows
          description: With `groups`, the first row of each.
        groups:
          items:
            type: string
          type: array
          title: Groups
          description: The groups that were left out in turn, if any.
          default: []
        causal:
          anyOf:
          - $ref: '#/components/schemas/CausalSummary'
          - type: 'null'
      type: object
      required:
      - warnings
      - best
      - subset
      - n
      - level
      - seed
      - table
      - rows
      - groups
      - causal
      title: BayesianComparisonResult
    BayesianRow:
      properties:
        elpd_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd Loo
        se_elpd_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Elpd Loo
        p_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: P Loo
        se_p_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: Se P Loo
        looic:
          anyOf:
          - type: number
          - type: 'null'
          title: Looic
          description: −2 × `elpd_loo`.
        waic:
          anyOf:
          - type: number
          - type: 'null'
          title: Waic
        se_waic:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Waic
        p_waic:
          anyOf:
          - type: number
          - type: 'null'
          title: P Waic
        pareto_k:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Pareto K
        k_threshold:
          type: number
          title: K Threshold
          description: Above this, importance sampling is unreliable for a row.
        unreliable_rows:
          items:
            type: integer
          type: array
          title: Unreliable Rows
          description: Those above it that were not repaired.
        name:
          type: string
          title: Name
        eligible:
          type: boolean
          title: Eligible
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the causal diagram allows it, or does not.
        exposure:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Exposure
          description: The causal exposure's coefficients.
        elpd_diff:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd Diff
          description: From the best.
        se_diff:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Diff
        pointwise:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Pointwise
          description: In the order of `rows`.
        repaired_rows:
          items:
            type: integer
          type: array
          title: Repaired Rows
        dic:
          anyOf:
          - type: number
          - type: 'null'
          title: Dic
        p_dic:
          anyOf:
          - type: number
          - type: 'null'
          title: P Dic
        aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Aic
        stacking_weight:
          anyOf:
          - type: number
          - type: 'null'
          title: Stacking Weight
        pseudo_bma_weight:
          anyOf:
          - type: number
          - type: 'null'
          title: Pseudo Bma Weight
        log_marginal:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Marginal
          description: With `bayes_factors`, as are the next four.
        se_log_marginal:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Log Marginal
        log_bayes_factor:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Bayes Factor
          description: Against the model with the highest marginal likelihood under the priors as given.
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
          description: If one of the models is true, and each is as likely beforehand.
        sensitivity:
          items:
            $ref: '#/components/schemas/Sensitivity'
          type: array
          title: Sensitivity
        coefficients:
          items:
            $ref: '#/components/schemas/PosteriorCoefficient'
          type: array
          title: Coefficients
        sampling:
          $ref: '#/components/schemas/Sampling'
      type: object
      required:
      - elpd_loo
      - se_elpd_loo
      - p_loo
      - se_p_loo
      - looic
      - waic
      - se_waic
      - p_waic
      - pareto_k
      - k_threshold
      - unreliable_rows
      - name
      - eligible
      - reason
      - exposure
      - elpd_diff
      - se_diff
      - pointwise
      - repaired_rows
      - dic
      - p_dic
      - aic
      - stacking_weight
      - pseudo_bma_weight
      - log_marginal
      - se_log_marginal
      - log_bayes_factor
      - probability
      - sensitivity
      - coefficients
      - sampling
      title: BayesianRow
    BootstrapInterval:
      properties:
        name:
          type: string
          title: Name
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        lower_status:
          type: string
          enum:
          - found
          - at_bound
          - unbounded
          - failed
          title: Lower Status
          description: '`at_bound`: the limit is the edge of the allowed range. It is null if `unbounded` or `failed`.'
        upper_status:
          type: string
          enum:
          - found
          - at_bound
          - unbounded
          - failed
          title: Upper Status
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
          description: The SD of the replicates. It is null if any is infinite, and so is `bias`.
        bias:
          anyOf:
          - type: number
          - type: 'null'
          title: Bias
        percentile_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Percentile Lower
          description: The plain quantiles of the replicates. `lower` and `upper` correct them for bias, skew and few rows.
        percentile_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Percentile Upper
        infinite:
          type: integer
          title: Infinite
          description: Replicates with an infinite estimate. They count as lying beyond all others.
      type: object
      required:
      - name
      - estimate
      - lower
      - upper
      - lower_status
      - upper_status
      - se
      - bias
      - percentile_lower
      - percentile_upper
      - infinite
      title: BootstrapInterval
    BootstrapResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        name:
          type: string
          title: Name
        level:
          type: number
          title: Level
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          default: asymptotic
        replicates:
          type: integer
          title: Replicates
          description: Those that the intervals rest on.
        failed:
          type: integer
          title: Failed
          description: Further replicates that could not be refitted.
        seed:
          type: integer
          title: Seed
        intervals:
          items:
            $ref: '#/components/schemas/BootstrapInterval'
          type: array
          title: Intervals
      type: object
      required:
      - warnings
      - integration
      - name
      - level
      - inference
      - replicates
      - failed
      - seed
      - intervals
      title: BootstrapResult
    CaughtSlip:
      properties:
        code:
          type: string
          title: Code
        label:
          type: string
          title: Label
        values:
          type: string
          title: Values
      type: object
      required:
      - code
      - label
      - values
      title: CaughtSlip
    CausalSummary:
      properties:
        exposure:
          type: string
          title: Exposure
        outcome:
          type: string
          title: Outcome
        effect:
          type: string
          enum:
          - total
          - direct
          title: Effect
        adjustment_sets:
          items:
            items:
              type: string
            type: array
          type: array
          title: Adjustment Sets
          description: The minimal ones. `[[]]` means that none is needed, and `[]` that none works.
        advice:
          type: string
          title: Advice
      type: object
      required:
      - exposure
      - outcome
      - effect
      - adjustment_sets
      - advice
      title: CausalSummary
    Check:
      properties:
        name:
          type: string
          enum:
          - dispersion
          - zeros
          - distribution
          - trend
          - spread
          title: Name
        statistic:
          type: string
          title: Statistic
          description: What is measured.
        observed:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed
        expected:
          anyOf:
          - type: number
          - type: 'null'
          title: Expected
          description: Its median over the simulations; `lower` and `upper` enclose 95% of them.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        p_adjusted:
          anyOf:
          - type: number
          - type: 'null'
          title: P Adjusted
          description: By Holm's method, for the number of checks.
        passed:
          type: boolean
          title: Passed
          description: Whether `p_adjusted` is above 0.05.
      type: object
      required:
      - name
      - statistic
      - observed
      - expected
      - lower
      - upper
      - p_value
      - p_adjusted
      - passed
      title: Check
    ClassProgress:
      properties:
        students:
          items:
            $ref: '#/components/schemas/StudentProgress'
          type: array
          title: Students
        questions:
          items:
            $ref: '#/components/schemas/QuestionProgress'
          type: array
          title: Questions
      type: object
      required:
      - students
      - questions
      title: ClassProgress
    Coefficient:
      properties:
        name:
          type: string
          title: Name
        status:
          type: string
          enum:
          - estimated
          - penalised
          - fixed
          - aliased
          - on_bound
          - plus_infinity
          - minus_infinity
          - not_identifiable
          - not_smooth
          - not_converged
          title: Status
          description: Why a number is null, when it is anything but `estimated`.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
          description: From the observed information; under t, as `lm` and `nls` give it.
        wald_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Wald Lower
          description: Under t, the SD has its exact chi-square limits here.
        wald_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Wald Upper
        r_laplace_estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: R Laplace Estimate
          description: Under quadrature, the estimate that glmmTMB gives.
        r_glm_se:
          anyOf:
          - type: number
          - type: 'null'
          title: R Glm Se
          description: For a GLM, the standard error that R's `lm`, `glm` or `glm.nb` prints.
        statistic:
          anyOf:
          - type: number
          - type: 'null'
          title: Statistic
          description: estimate / se. It is null where 0 is no hypothesis, as for an SD, and so are `df` and `p_value`.
        df:
          anyOf:
          - type: integer
          - type: number
          - type: 'null'
          title: Df
          description: Of t; in a linear mixed model, Satterthwaite's. Null for z.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
          description: Two-sided.
      type: object
      required:
      - name
      - status
      - estimate
      - se
      - wald_lower
      - wald_upper
      - r_laplace_estimate
      - r_glm_se
      - statistic
      - df
      - p_value
      title: Coefficient
    ColumnSummary:
      properties:
        name:
          type: string
          title: Name
        type:
          type: string
          enum:
          - numeric
          - text
          - logical
          - date
          - mixed
          title: Type
          description: '`mixed` is a column whose cells disagree, such as numbers with a stray word. A warning names the row.'
        missing:
          type: integer
          title: Missing
        min:
          anyOf:
          - type: number
          - type: 'null'
          title: Min
        max:
          anyOf:
          - type: number
          - type: 'null'
          title: Max
        earliest:
          anyOf:
          - type: string
          - type: 'null'
          title: Earliest
          description: With `latest`, the range of a date column, in ISO 8601.
        latest:
          anyOf:
          - type: string
          - type: 'null'
          title: Latest
        distinct:
          anyOf:
          - type: integer
          - type: 'null'
          title: Distinct
          description: The number of levels of a text column.
        levels:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Levels
          description: Its first 20 levels; the first is the reference.
      type: object
      required:
      - name
      - type
      - missing
      - min
      - max
      - earliest
      - latest
      - distinct
      - levels
      title: ColumnSummary
    ComparedModel:
      properties:
        name:
          type: string
          title: Name
        eligible:
          type: boolean
          title: Eligible
          description: Whether it has a rank and a weight. A warning or `reason` says why not.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: With `causal`, why it is eligible or not. For an impossible model, what it cannot give.
        converged:
          type: boolean
          title: Converged
        status:
          anyOf:
          - type: string
            enum:
            - optimum
            - limit
            - perfect_fit
            - not_converged
          - type: string
            const: impossible
          title: Status
        k:
          type: integer
          title: K
        loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: Loglik
        log_jacobian:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Jacobian
          description: The part of `loglik` that carries a transformed response back to the column's own scale.
        delta:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta
          description: By the chosen criterion, as is `weight`.
        weight:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight
        aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Aic
        delta_aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta Aic
        weight_aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight Aic
        aicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Aicc
        delta_aicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta Aicc
        weight_aicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight Aicc
        bic:
          anyOf:
          - type: number
          - type: 'null'
          title: Bic
        delta_bic:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta Bic
        weight_bic:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight Bic
        qaic:
          anyOf:
          - type: number
          - type: 'null'
          title: Qaic
        delta_qaic:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta Qaic
        weight_qaic:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight Qaic
        qaicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Qaicc
        delta_qaicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta Qaicc
        weight_qaicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight Qaicc
        r_laplace_loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: R Laplace Loglik
          description: Under quadrature, the maximum that glmmTMB reports.
        coefficients:
          items:
            $ref: '#/components/schemas/Coefficient'
          type: array
          title: Coefficients
        exposure_coefficients:
          anyOf:
          - items:
              $ref: '#/components/schemas/Coefficient'
            type: array
          - type: 'null'
          title: Exposure Coefficients
          description: With `causal`, those of `coefficients` that describe the exposure.
      type: object
      required:
      - name
      - eligible
      - reason
      - converged
      - status
      - k
      - loglik
      - log_jacobian
      - delta
      - weight
      - aic
      - delta_aic
      - weight_aic
      - aicc
      - delta_aicc
      - weight_aicc
      - bic
      - delta_bic
      - weight_bic
      - qaic
      - delta_qaic
      - weight_qaic
      - qaicc
      - delta_qaicc
      - weight_qaicc
      - r_laplace_loglik
      - coefficients
      - exposure_coefficients
      title: ComparedModel
    ComparisonResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        best:
          anyOf:
          - type: string
          - type: 'null'
          title: Best
        subset:
          anyOf:
          - type: string
          - type: 'null'
          title: Subset
          description: The rows that every model could use. Give it to another analysis of one of them, to keep those rows.
        criterion:
          type: string
          enum:
          - aic
          - aicc
          - bic
          - qaic
          - qaicc
          title: Criterion
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          default: asymptotic
        level:
          anyOf:
          - type: number
          - type: 'null'
          title: Level
          description: Of the coefficients' intervals.
        n:
          type: integer
          title: N
        c_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: C Hat
          description: Pearson's dispersion of the largest model, unless the request gave one.
        se_inflation:
          type: number
          title: Se Inflation
          description: 'What every standard error and interval is widened by: √c-hat under a quasi criterion.'
          default: 1.0
        table:
          items:
            $ref: '#/components/schemas/ComparedModel'
          type: array
          title: Table
        tests:
          items:
            $ref: '#/components/schemas/LikelihoodRatioTest'
          type: array
          title: Tests
        seed:
          anyOf:
          - type: integer
          - type: 'null'
          title: Seed
          description: Null if nothing was random.
        causal:
          anyOf:
          - $ref: '#/components/schemas/CausalSummary'
          - type: 'null'
      type: object
      required:
      - warnings
      - integration
      - best
      - subset
      - criterion
      - inference
      - level
      - n
      - c_hat
      - se_inflation
      - table
      - tests
      - seed
      - causal
      title: ComparisonResult
    Contrast:
      properties:
        name:
          type: string
          title: Name
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        df:
          anyOf:
          - type: number
          - type: 'null'
          title: Df
          description: Of t. Null for z.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        statistic:
          anyOf:
          - type: number
          - type: 'null'
          title: Statistic
          description: estimate / se, for a slope or a contrast.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        ratio:
          anyOf:
          - type: number
          - type: 'null'
          title: Ratio
          description: exp(estimate), where that is a ratio of means or of odds.
        ratio_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Ratio Lower
        ratio_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Ratio Upper
      type: object
      required:
      - name
      - estimate
      - se
      - df
      - lower
      - upper
      - statistic
      - p_value
      - ratio
      - ratio_lower
      - ratio_upper
      title: Contrast
      description: A difference on the link's scale. Its interval and p-value allow for all the contrasts at one level of
        `by`.
    Course:
      properties:
        id:
          type: string
          title: Id
        title:
          type: string
          title: Title
      type: object
      required:
      - id
      - title
      title: Course
    CrossValidationResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        best:
          anyOf:
          - type: string
          - type: 'null'
          title: Best
        subset:
          anyOf:
          - type: string
          - type: 'null'
          title: Subset
          description: The rows that every model could use. Give it to another analysis of one of them, to keep those rows.
        n:
          type: integer
          title: N
          description: The observations that were scored.
        table:
          items:
            $ref: '#/components/schemas/ValidatedModel'
          type: array
          title: Table
        rows:
          items:
            type: integer
          type: array
          title: Rows
        folds:
          items:
            type: string
          type: array
          title: Folds
          description: Each observation's fold.
        seed:
          anyOf:
          - type: integer
          - type: 'null'
          title: Seed
        causal:
          anyOf:
          - $ref: '#/components/schemas/CausalSummary'
          - type: 'null'
        new_groups:
          additionalProperties:
            type: number
          type: object
          title: New Groups
          description: For each grouping of a random term, the share of scored rows whose group was not among those fitted.
          default: {}
        question:
          anyOf:
          - type: string
          - type: 'null'
          title: Question
          description: With random effects, what these scores measure.
      type: object
      required:
      - warnings
      - integration
      - best
      - subset
      - n
      - table
      - rows
      - folds
      - seed
      - causal
      - new_groups
      - question
      title: CrossValidationResult
    Curve:
      properties:
        name:
          type: string
          title: Name
        points:
          items:
            $ref: '#/components/schemas/CurvePoint'
          type: array
          title: Points
      type: object
      required:
      - name
      - points
      title: Curve
    CurvePoint:
      properties:
        value:
          type: number
          title: Value
        nll:
          anyOf:
          - type: number
          - type: 'null'
          title: Nll
        delta:
          type: number
          title: Delta
          description: How far `nll` is above its minimum.
        quadratic:
          anyOf:
          - type: number
          - type: 'null'
          title: Quadratic
          description: The same by the Wald approximation.
      type: object
      required:
      - value
      - nll
      - delta
      - quadratic
      title: CurvePoint
    DagResult:
      properties:
        adjustment_sets:
          anyOf:
          - items:
              items:
                type: string
              type: array
            type: array
          - type: 'null'
          title: Adjustment Sets
          description: The minimal ones. `[[]]` means that none is needed, `[]` that none works, and null that no effect was
            named.
        adjustment_sets_complete:
          type: boolean
          title: Adjustment Sets Complete
        independencies:
          items:
            $ref: '#/components/schemas/Independence'
          type: array
          title: Independencies
        independencies_complete:
          type: boolean
          title: Independencies Complete
        tested:
          type: integer
          title: Tested
        rejected:
          type: integer
          title: Rejected
        consistent:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Consistent
          description: Whether no test rejects the diagram. Null if there was none.
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        exposure:
          items:
            type: string
          type: array
          title: Exposure
        outcome:
          items:
            type: string
          type: array
          title: Outcome
        effect:
          type: string
          enum:
          - total
          - direct
          title: Effect
        advice:
          type: string
          title: Advice
        variables:
          items:
            $ref: '#/components/schemas/Variable'
          type: array
          title: Variables
        proposed:
          anyOf:
          - $ref: '#/components/schemas/Proposal'
          - type: 'null'
        open_paths:
          items:
            $ref: '#/components/schemas/DiagramPath'
          type: array
          title: Open Paths
          description: From exposure to outcome, given the proposed set; shortest first.
        open_paths_complete:
          type: boolean
          title: Open Paths Complete
        rivals:
          items:
            $ref: '#/components/schemas/RivalResult'
          type: array
          title: Rivals
        nodes:
          items:
            $ref: '#/components/schemas/Node'
          type: array
          title: Nodes
          description: Causes come before their effects.
        edges:
          items:
            $ref: '#/components/schemas/Arrow'
          type: array
          title: Edges
      type: object
      required:
      - adjustment_sets
      - adjustment_sets_complete
      - independencies
      - independencies_complete
      - tested
      - rejected
      - consistent
      - warnings
      - exposure
      - outcome
      - effect
      - advice
      - variables
      - proposed
      - open_paths
      - open_paths_complete
      - rivals
      - nodes
      - edges
      title: DagResult
    Delivery:
      properties:
        student:
          type: string
          title: Student
        status:
          type: string
          enum:
          - no_score
          - pending
          - delivered
          - refused
          title: Status
        tries:
          type: integer
          title: Tries
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
        sent_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Sent At
      type: object
      required:
      - student
      - status
      - tries
      - error
      - sent_at
      title: Delivery
      description: A student's score on its way to an LMS.
    DiagnosticsResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        name:
          type: string
          title: Name
        n:
          type: integer
          title: N
        passed:
          type: boolean
          title: Passed
          description: Whether every check passed. That does not show that the model is right.
        checks:
          items:
            $ref: '#/components/schemas/Check'
          type: array
          title: Checks
        replicates:
          type: integer
          title: Replicates
        failed:
          type: integer
          title: Failed
        seed:
          type: integer
          title: Seed
        residuals:
          items:
            $ref: '#/components/schemas/Residual'
          type: array
          title: Residuals
          description: One for each observation, or an even sample of 50,000.
      type: object
      required:
      - warnings
      - name
      - n
      - passed
      - checks
      - replicates
      - failed
      - seed
      - residuals
      title: DiagnosticsResult
    DiagramPath:
      properties:
        name:
          type: string
          title: Name
          description: Such as `x <- z -> y`.
        nodes:
          items:
            type: string
          type: array
          title: Nodes
        arrows:
          items:
            type: string
          type: array
          title: Arrows
          description: '`->`, `<-` or `<->`, from each node to the next.'
        causal:
          type: boolean
          title: Causal
          description: Whether it is part of the effect that was asked for.
      type: object
      required:
      - name
      - nodes
      - arrows
      - causal
      title: DiagramPath
    Draft:
      properties:
        answers:
          additionalProperties: true
          type: object
          title: Answers
        saved_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Saved At
        readings:
          additionalProperties:
            $ref: '#/components/schemas/AnswerReading'
          type: object
          title: Readings
          description: Of each answer that is not blank.
        columns:
          items:
            type: string
          type: array
          title: Columns
          description: Those of the assignment's data, which a model can use.
      type: object
      required:
      - answers
      - saved_at
      - readings
      - columns
      title: Draft
      description: Answers that are kept but not handed in.
    EarlierAssignment:
      properties:
        id:
          type: string
          title: Id
        title:
          type: string
          title: Title
        course:
          $ref: '#/components/schemas/Course'
        copied:
          type: boolean
          title: Copied
          description: Whether this course has a copy already.
      type: object
      required:
      - id
      - title
      - course
      - copied
      title: EarlierAssignment
      description: One that the caller set in another course, and can copy to this one.
    EarlierGrade:
      properties:
        score:
          type: number
          title: Score
        max_score:
          type: number
          title: Max Score
        late:
          type: boolean
          title: Late
          description: If so, `score` is the questions' total times `late_credit`.
        questions:
          items:
            $ref: '#/components/schemas/Feedback'
          type: array
          title: Questions
        replaced_at:
          type: string
          format: date-time
          title: Replaced At
      type: object
      required:
      - score
      - max_score
      - late
      - questions
      - replaced_at
      title: EarlierGrade
    Enrolled:
      properties:
        name:
          type: string
          title: Name
        display_name:
          anyOf:
          - type: string
          - type: 'null'
          title: Display Name
        link:
          type: string
          title: Link
      type: object
      required:
      - name
      - display_name
      - link
      title: Enrolled
    Enrolment:
      properties:
        students:
          items:
            $ref: '#/components/schemas/Enrolled'
          type: array
          title: Students
        csv:
          type: string
          title: Csv
          description: The same, for a mail merge.
      type: object
      required:
      - students
      - csv
      title: Enrolment
    Evaluation:
      properties:
        name:
          type: string
          title: Name
        nll:
          anyOf:
          - type: number
          - type: 'null'
          title: Nll
        loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: Loglik
        delta:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta
          description: How far `nll` is above its minimum.
        df:
          type: integer
          title: Df
          description: How many coefficients the point gave.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
          description: Of the likelihood ratio test of those values.
        inside:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Inside
          description: Whether they lie in their own joint region at `level`.
        coefficients:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Coefficients
          description: Those that were given, and the best values of the rest.
      type: object
      required:
      - name
      - nll
      - loglik
      - delta
      - df
      - p_value
      - inside
      - coefficients
      title: Evaluation
    Example:
      properties:
        name:
          type: string
          title: Name
        description:
          type: string
          title: Description
        credit:
          type: string
          title: Credit
      type: object
      required:
      - name
      - description
      - credit
      title: Example
    Feedback:
      properties:
        name:
          type: string
          title: Name
        score:
          type: number
          title: Score
        max_score:
          type: number
          title: Max Score
        status:
          type: string
          enum:
          - correct
          - partly_correct
          - incorrect
          - unanswered
          title: Status
        feedback:
          type: string
          title: Feedback
        slips:
          items:
            type: string
          type: array
          title: Slips
          description: The codes of the slips that the feedback names.
      type: object
      required:
      - name
      - score
      - max_score
      - status
      - feedback
      - slips
      title: Feedback
    FitResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        name:
          type: string
          title: Name
        distribution:
          type: string
          title: Distribution
        converged:
          type: boolean
          title: Converged
          description: True only at a finite maximum of the likelihood.
        status:
          type: string
          enum:
          - optimum
          - limit
          - perfect_fit
          - not_converged
          title: Status
          description: '`limit`: the log-likelihood has reached its supremum, but some estimate is infinite.'
        loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: Loglik
          description: Null for a quasi family, as are the criteria.
        k:
          type: integer
          title: K
        n:
          type: integer
          title: N
        aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Aic
          description: Null for a penalised fit, as are the other criteria and the standard errors.
        aicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Aicc
        bic:
          anyOf:
          - type: number
          - type: 'null'
          title: Bic
        level:
          type: number
          title: Level
        inference:
          anyOf:
          - type: string
            enum:
            - finite_sample
            - asymptotic
            description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          - type: 'null'
          title: Inference
          description: Null for a penalised fit.
          default: asymptotic
        coefficients:
          items:
            $ref: '#/components/schemas/Coefficient'
          type: array
          title: Coefficients
        vcov:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Vcov
          description: Rows and columns follow `coefficients`. Empty without `matrices`, as is `correlation`.
          default: []
        correlation:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Correlation
          default: []
        c_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: C Hat
          description: Pearson's dispersion, for counts. A quasi family's variances are multiplied by it.
        deviance_explained:
          anyOf:
          - type: number
          - type: 'null'
          title: Deviance Explained
          description: The share of a constant mean's deviance that the model removes. For a normal model it is R².
        r2_marginal:
          anyOf:
          - type: number
          - type: 'null'
          title: R2 Marginal
          description: With random effects, the share of the variance that the fixed effects explain, on the link's scale.
        r2_conditional:
          anyOf:
          - type: number
          - type: 'null'
          title: R2 Conditional
          description: The same for the fixed and the random effects together.
        reference_levels:
          additionalProperties:
            type: string
          type: object
          title: Reference Levels
        success_level:
          anyOf:
          - type: string
          - type: 'null'
          title: Success Level
          description: The level of a text response that counts as a success.
        other_optima:
          items:
            $ref: '#/components/schemas/Optimum'
          type: array
          title: Other Optima
          description: Other local maxima, best first. The first may be as good as the one reported.
          default: []
        penalty:
          anyOf:
          - $ref: '#/components/schemas/PenaltyReport'
          - type: 'null'
        nodes:
          anyOf:
          - type: integer
          - type: 'null'
          title: Nodes
          description: Of the quadrature, for each of a group's effects.
        reml:
          type: boolean
          title: Reml
          description: Whether `loglik` is the restricted one.
          default: false
        groups:
          additionalProperties:
            type: integer
          type: object
          title: Groups
          description: The number of levels of each grouping.
          default: {}
        random_effects:
          items:
            $ref: '#/components/schemas/GroupEffects'
          type: array
          title: Random Effects
          default: []
        r_laplace_loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: R Laplace Loglik
          description: Under quadrature, the maximum that glmmTMB reports, by Laplace's approximation.
        r_lm_sigma:
          anyOf:
          - type: number
          - type: 'null'
          title: R Lm Sigma
          description: For a normal model, the residual standard error with divisor n − p.
        r_glm_aic:
          anyOf:
          - type: number
          - type: 'null'
          title: R Glm Aic
          description: For a gamma GLM, the AIC that R's `glm` prints, with the shape not at its maximum.
      type: object
      required:
      - warnings
      - integration
      - name
      - distribution
      - converged
      - status
      - loglik
      - k
      - n
      - aic
      - aicc
      - bic
      - level
      - inference
      - coefficients
      - vcov
      - correlation
      - c_hat
      - deviance_explained
      - r2_marginal
      - r2_conditional
      - reference_levels
      - success_level
      - other_optima
      - penalty
      - nodes
      - reml
      - groups
      - random_effects
      - r_laplace_loglik
      - r_lm_sigma
      - r_glm_aic
      title: FitResult
    Grade:
      properties:
        score:
          type: number
          title: Score
        max_score:
          type: number
          title: Max Score
        late:
          type: boolean
          title: Late
          description: If so, `score` is the questions' total times `late_credit`.
        questions:
          items:
            $ref: '#/components/schemas/Feedback'
          type: array
          title: Questions
      type: object
      required:
      - score
      - max_score
      - late
      - questions
      title: Grade
    GrantedExtension:
      properties:
        student:
          type: string
          title: Student
        attempts:
          anyOf:
          - type: integer
          - type: 'null'
          title: Attempts
        due_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Due At
      type: object
      required:
      - student
      - attempts
      - due_at
      title: GrantedExtension
    Grid:
      properties:
        x:
          items:
            type: number
          type: array
          title: X
        y:
          items:
            type: number
          type: array
          title: Y
        nll:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Nll
          description: '`nll[i][j]` is at `x[i]` and `y[j]`. It is null where the model is undefined.'
      type: object
      required:
      - x
      - y
      - nll
      title: Grid
    GroupEffects:
      properties:
        name:
          type: string
          title: Name
          description: 'As its SD''s, without `sd_`: `(Intercept)|site`.'
        group:
          type: string
          title: Group
        count:
          type: integer
          title: Count
          description: The number of groups.
        levels:
          items:
            type: string
          type: array
          title: Levels
        effects:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Effects
          description: The conditional modes, on the scale of the parameter's link.
        sds:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Sds
          description: Their conditional SDs, with the coefficients at their estimates.
      type: object
      required:
      - name
      - group
      - count
      - levels
      - effects
      - sds
      title: GroupEffects
      description: One column of a random term, such as the intercept by site, with each group's effect as R's `ranef` gives
        it.
    Health:
      properties:
        status:
          type: string
          enum:
          - alive
          - ready
          title: Status
        version:
          type: string
          title: Version
      type: object
      required:
      - status
      - version
      title: Health
    Identity:
      properties:
        course:
          $ref: '#/components/schemas/Course'
        name:
          type: string
          title: Name
        display_name:
          anyOf:
          - type: string
          - type: 'null'
          title: Display Name
        role:
          type: string
          enum:
          - instructor
          - grader
          - student
          title: Role
        from_launch:
          type: boolean
          title: From Launch
        linking:
          type: boolean
          title: Linking
          description: Whether an LMS is waiting for this session to choose an assignment.
        workbench_closed_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Workbench Closed By
          description: The title of an assignment during which the caller can run no analysis.
        limits:
          $ref: '#/components/schemas/Allowance'
          description: All null on a server with no keys.
        stored_mb:
          type: number
          title: Stored Mb
      type: object
      required:
      - course
      - name
      - display_name
      - role
      - from_launch
      - linking
      - workbench_closed_by
      - limits
      - stored_mb
      title: Identity
    Importance:
      properties:
        name:
          type: string
          title: Name
        weight:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight
          description: The summed weight of the subsets that hold the term.
        share:
          anyOf:
          - type: number
          - type: 'null'
          title: Share
          description: What that would be if all subsets weighed the same.
      type: object
      required:
      - name
      - weight
      - share
      title: Importance
    Inclusion:
      properties:
        name:
          type: string
          title: Name
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
          description: Its Monte Carlo error.
        rhat:
          anyOf:
          - type: number
          - type: 'null'
          title: Rhat
          description: For the sampler.
      type: object
      required:
      - name
      - probability
      - se
      - rhat
      title: Inclusion
    Independence:
      properties:
        name:
          type: string
          title: Name
          description: Such as `a _||_ b | c, d`.
        first:
          type: string
          title: First
        second:
          type: string
          title: Second
        given:
          items:
            type: string
          type: array
          title: Given
        method:
          anyOf:
          - type: string
            enum:
            - partial_correlation
            - pillai
            - mantel_haenszel
            - residual_products
          - type: 'null'
          title: Method
        n:
          anyOf:
          - type: integer
          - type: 'null'
          title: N
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
          description: The partial correlation, if that is the method; `lower` and `upper` are its interval.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        statistic:
          anyOf:
          - type: number
          - type: 'null'
          title: Statistic
          description: F for `partial_correlation` and `pillai`, and otherwise chi-square.
        df:
          anyOf:
          - type: integer
          - type: 'null'
          title: Df
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        p_adjusted:
          anyOf:
          - type: number
          - type: 'null'
          title: P Adjusted
          description: By Holm's method, over this diagram's tests.
        rejected:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Rejected
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
          description: Why the data gave no test.
      type: object
      required:
      - name
      - first
      - second
      - given
      - method
      - n
      - estimate
      - lower
      - upper
      - statistic
      - df
      - p_value
      - p_adjusted
      - rejected
      - note
      title: Independence
    JobSummary:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      title: JobSummary
    Job_BayesianComparisonResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/BayesianComparisonResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[BayesianComparisonResult]
    Job_BootstrapResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/BootstrapResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[BootstrapResult]
    Job_ComparisonResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/ComparisonResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[ComparisonResult]
    Job_CrossValidationResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/CrossValidationResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[CrossValidationResult]
    Job_DagResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/DagResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[DagResult]
    Job_DiagnosticsResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/DiagnosticsResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[DiagnosticsResult]
    Job_FitResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/FitResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[FitResult]
    Job_LooResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/LooResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[LooResult]
    Job_MeansResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/MeansResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[MeansResult]
    Job_ModelProbabilitiesResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/ModelProbabilitiesResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[ModelProbabilitiesResult]
    Job_NoneType_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          type: 'null'
          title: Result
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[NoneType]
    Job_PosteriorResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/PosteriorResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[PosteriorResult]
    Job_PredictionResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/PredictionResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[PredictionResult]
    Job_ProfileResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/ProfileResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[ProfileResult]
    Job_RegionResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/RegionResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[RegionResult]
    Job_RegularizationResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/RegularizationResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[RegularizationResult]
    Job_SimulationResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/SimulationResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[SimulationResult]
    Job_SubsetsResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/SubsetsResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[SubsetsResult]
    Job_TermsResult_:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - $ref: '#/components/schemas/TermsResult'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[TermsResult]
    Job_dict_str__Any__:
      properties:
        id:
          type: string
          title: Id
        analysis:
          type: string
          title: Analysis
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
          description: From 0 to 1.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Result
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        plots:
          additionalProperties:
            type: string
          type: object
          title: Plots
          description: Paths of the result's plots, by name.
      type: object
      required:
      - id
      - analysis
      - status
      - progress
      - created_at
      - started_at
      - finished_at
      - result
      - error
      - plots
      title: Job[dict[str, Any]]
    Key:
      properties:
        id:
          type: string
          title: Id
        course:
          type: string
          title: Course
        name:
          type: string
          title: Name
        role:
          type: string
          enum:
          - instructor
          - grader
          - student
          title: Role
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
        revoked_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Revoked At
        from_launch:
          type: boolean
          title: From Launch
          description: Whether it stems from an LMS's launch, and so cannot run Stan code or destroy grades.
        limits:
          $ref: '#/components/schemas/Allowance'
      type: object
      required:
      - id
      - course
      - name
      - role
      - created_at
      - expires_at
      - revoked_at
      - from_launch
      - limits
      title: Key
    LikelihoodRatioTest:
      properties:
        name:
          type: string
          title: Name
        reduced:
          type: string
          title: Reduced
        full:
          type: string
          title: Full
        deviance:
          anyOf:
          - type: number
          - type: 'null'
          title: Deviance
          description: Twice the difference in log-likelihood.
        df:
          type: integer
          title: Df
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        method:
          type: string
          enum:
          - f
          - exact
          - chisq
          - boundary
          - bootstrap
          title: Method
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
          description: Why the plain chi-square was not used.
        replicates:
          anyOf:
          - type: integer
          - type: 'null'
          title: Replicates
          description: The bootstrap replicates that the p-value rests on.
        failed:
          anyOf:
          - type: integer
          - type: 'null'
          title: Failed
          description: Further replicates that could not be refitted.
        statistic:
          anyOf:
          - type: number
          - type: 'null'
          title: Statistic
          description: F for `method` f. Otherwise the deviance, divided by c-hat under a quasi criterion.
        residual_df:
          anyOf:
          - type: integer
          - type: 'null'
          title: Residual Df
          description: The second degrees of freedom of F.
        lenient:
          type: boolean
          title: Lenient
          description: Whether a warning gives cause to think this p-value too small.
          default: false
      type: object
      required:
      - name
      - reduced
      - full
      - deviance
      - df
      - p_value
      - method
      - note
      - replicates
      - failed
      - statistic
      - residual_df
      - lenient
      title: LikelihoodRatioTest
    Limits:
      properties:
        name:
          type: string
          title: Name
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        lower_status:
          type: string
          enum:
          - found
          - at_bound
          - unbounded
          - failed
          title: Lower Status
          description: '`at_bound`: the limit is the edge of the allowed range. It is null if `unbounded` or `failed`.'
        upper_status:
          type: string
          enum:
          - found
          - at_bound
          - unbounded
          - failed
          title: Upper Status
      type: object
      required:
      - name
      - estimate
      - lower
      - upper
      - lower_status
      - upper_status
      title: Limits
    Link:
      properties:
        url:
          type: string
          title: Url
        jwt:
          type: string
          title: Jwt
      type: object
      required:
      - url
      - jwt
      title: Link
      description: The browser posts `jwt` to `url`, as the form field `JWT`.
    LinkedKey:
      properties:
        id:
          type: string
          title: Id
        course:
          type: string
          title: Course
        name:
          type: string
          title: Name
        role:
          type: string
          enum:
          - instructor
          - grader
          - student
          title: Role
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
        revoked_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Revoked At
        from_launch:
          type: boolean
          title: From Launch
          description: Whether it stems from an LMS's launch, and so cannot run Stan code or destroy grades.
        limits:
          $ref: '#/components/schemas/Allowance'
        key:
          type: string
          title: Key
          description: 'Shown this once. Send it as `Authorization: Bearer KEY`.'
        link:
          type: string
          title: Link
          description: The same key as an address that signs its holder in.
      type: object
      required:
      - id
      - course
      - name
      - role
      - created_at
      - expires_at
      - revoked_at
      - from_launch
      - limits
      - key
      - link
      title: LinkedKey
    ListedStudent:
      properties:
        name:
          type: string
          title: Name
          description: 'A name that is free in the course: their email or id if the list has one, and else their own, numbered.'
        display_name:
          type: string
          title: Display Name
        new:
          type: boolean
          title: New
          description: Whether they seem to be a student who is not yet enrolled.
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
      type: object
      required:
      - name
      - display_name
      - new
      - note
      title: ListedStudent
      description: One line of a class list.
    LooResult:
      properties:
        elpd_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd Loo
        se_elpd_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Elpd Loo
        p_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: P Loo
        se_p_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: Se P Loo
        looic:
          anyOf:
          - type: number
          - type: 'null'
          title: Looic
          description: −2 × `elpd_loo`.
        waic:
          anyOf:
          - type: number
          - type: 'null'
          title: Waic
        se_waic:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Waic
        p_waic:
          anyOf:
          - type: number
          - type: 'null'
          title: P Waic
        pareto_k:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Pareto K
        k_threshold:
          type: number
          title: K Threshold
          description: Above this, importance sampling is unreliable for a row.
        unreliable_rows:
          items:
            type: integer
          type: array
          title: Unreliable Rows
          description: Those above it that were not repaired.
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        n:
          type: integer
          title: N
        draws:
          type: integer
          title: Draws
        pointwise:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Pointwise
      type: object
      required:
      - elpd_loo
      - se_elpd_loo
      - p_loo
      - se_p_loo
      - looic
      - waic
      - se_waic
      - p_waic
      - pareto_k
      - k_threshold
      - unreliable_rows
      - warnings
      - n
      - draws
      - pointwise
      title: LooResult
    Mean:
      properties:
        name:
          type: string
          title: Name
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        df:
          anyOf:
          - type: number
          - type: 'null'
          title: Df
          description: Of t. Null for z.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        statistic:
          anyOf:
          - type: number
          - type: 'null'
          title: Statistic
          description: estimate / se, for a slope or a contrast.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        at:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: boolean
            - type: 'null'
          type: object
          title: At
          description: Its values of the columns in `of` and `by`.
        link_estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Link Estimate
          description: The same on the link's scale, where the averaging was done.
        link_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Link Se
      type: object
      required:
      - name
      - estimate
      - se
      - df
      - lower
      - upper
      - statistic
      - p_value
      - at
      - link_estimate
      - link_se
      title: Mean
      description: On the response's own scale, with an interval that is symmetric on the link's. A slope is on the link's.
    MeansResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        name:
          type: string
          title: Name
        n:
          type: integer
          title: N
        quantity:
          type: string
          title: Quantity
          description: What the means are of.
        link:
          type: string
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - cauchit
          - inverse
          - sqrt
          - 1/mu^2
          title: Link
        of:
          items:
            type: string
          type: array
          title: Of
        by:
          items:
            type: string
          type: array
          title: By
        slope:
          anyOf:
          - type: string
          - type: 'null'
          title: Slope
        averaged_over:
          items:
            type: string
          type: array
          title: Averaged Over
          description: The other columns whose levels, or values in `at`, count equally.
        held:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: boolean
            - type: 'null'
          type: object
          title: Held
          description: The other columns that stay at one value.
        typical_group:
          type: boolean
          title: Typical Group
          description: Whether there are random effects, which are taken at 0.
        reml:
          type: boolean
          title: Reml
        level:
          type: number
          title: Level
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
        adjustment:
          anyOf:
          - type: string
            enum:
            - tukey
            - dunnett
          - type: 'null'
          title: Adjustment
        ratios_of:
          anyOf:
          - type: string
            enum:
            - means
            - geometric means
            - odds
          - type: 'null'
          title: Ratios Of
        means:
          items:
            $ref: '#/components/schemas/Mean'
          type: array
          title: Means
        contrasts:
          items:
            $ref: '#/components/schemas/Contrast'
          type: array
          title: Contrasts
      type: object
      required:
      - warnings
      - integration
      - name
      - n
      - quantity
      - link
      - of
      - by
      - slope
      - averaged_over
      - held
      - typical_group
      - reml
      - level
      - inference
      - adjustment
      - ratios_of
      - means
      - contrasts
      title: MeansResult
    ModelPredictions:
      properties:
        name:
          type: string
          title: Name
        weight:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight
        predictions:
          items:
            $ref: '#/components/schemas/Prediction'
          type: array
          title: Predictions
      type: object
      required:
      - name
      - weight
      - predictions
      title: ModelPredictions
    ModelPreview:
      properties:
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
          description: What a comparison of these models would call it.
        text:
          anyOf:
          - type: string
          - type: 'null'
          title: Text
          description: The whole model as lines of text, with whatever its other fields say.
        distribution:
          anyOf:
          - type: string
          - type: 'null'
          title: Distribution
        parameters:
          items:
            type: string
          type: array
          title: Parameters
          description: Empty without `columns`.
          default: []
        quantities:
          items:
            type: string
          type: array
          title: Quantities
          description: Those that its lines define.
          default: []
        problem:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
      type: object
      required:
      - name
      - text
      - distribution
      - parameters
      - quantities
      - problem
      title: ModelPreview
      description: How one model reads. A fit can still find faults that only the data's values show.
    ModelProbabilitiesResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        n:
          type: integer
          title: N
        method:
          type: string
          enum:
          - enumerate
          - sample
          title: Method
        count:
          type: integer
          title: Count
          description: The subsets that were enumerated or visited.
        acceptance:
          anyOf:
          - type: number
          - type: 'null'
          title: Acceptance
          description: The share of the sampler's jumps that were accepted.
        seed:
          type: integer
          title: Seed
        inclusion:
          items:
            $ref: '#/components/schemas/Inclusion'
          type: array
          title: Inclusion
        table:
          items:
            $ref: '#/components/schemas/ModelProbability'
          type: array
          title: Table
        priors:
          additionalProperties:
            type: string
          type: object
          title: Priors
      type: object
      required:
      - warnings
      - n
      - method
      - count
      - acceptance
      - seed
      - inclusion
      - table
      - priors
      title: ModelProbabilitiesResult
    ModelProbability:
      properties:
        name:
          type: string
          title: Name
        terms:
          items:
            type: string
          type: array
          title: Terms
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
        log_marginal:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Marginal
          description: Null for the sampler.
      type: object
      required:
      - name
      - terms
      - probability
      - log_marginal
      title: ModelProbability
    NewCourse:
      properties:
        id:
          type: string
          title: Id
        title:
          type: string
          title: Title
        instructor:
          $ref: '#/components/schemas/LinkedKey'
      type: object
      required:
      - id
      - title
      - instructor
      title: NewCourse
    Node:
      properties:
        name:
          type: string
          title: Name
        latent:
          type: boolean
          title: Latent
        adjusted:
          type: boolean
          title: Adjusted
          description: Whether it is in the proposed set.
        selected:
          type: boolean
          title: Selected
        x:
          anyOf:
          - type: number
          - type: 'null'
          title: X
          description: As the diagram gave it. In dagitty's editor `y` grows downward.
        y:
          anyOf:
          - type: number
          - type: 'null'
          title: Y
      type: object
      required:
      - name
      - latent
      - adjusted
      - selected
      - x
      - y
      title: Node
    Notice:
      properties:
        code:
          type: string
          enum:
          - aliased_columns
          - criterion_undefined
          - default_argument
          - default_prior
          - diagram_contradicted
          - diagram_mismatch
          - doubtful_column
          - estimate_on_bound
          - excess_zeros
          - extrapolation
          - few_groups
          - fit_restarted
          - fold_failed
          - high_pareto_k
          - idle_power
          - impossible_model
          - infinite_estimate
          - interaction_averaged
          - interval_has_gaps
          - layout
          - lenient_question
          - level_dropped
          - level_order
          - list_cut
          - multiple_optima
          - nested_factors
          - matrices_left_out
          - no_eligible_model
          - not_converged
          - not_estimable
          - not_identifiable
          - not_smooth
          - open_interval
          - out_of_range
          - overdispersion
          - path_cut_short
          - perfect_fit
          - poor_fit
          - poor_sampling
          - priors_unused
          - profile_failed
          - refits_failed
          - response_transformed
          - rough_integral
          - rough_marginal
          - rows_dropped
          - selection_bias
          - small_component
          - small_sample
          - terms_left_out
          - test_unavailable
          - too_close_to_call
          - unchecked_program
          - underdispersion
          - undetermined_prediction
          - uninformative_parameter
          title: Code
        message:
          type: string
          title: Message
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: The model that it concerns, when there are several.
      type: object
      required:
      - code
      - message
      - model
      title: Notice
      description: Something that the reader of a result should know.
    Optimum:
      properties:
        loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: Loglik
        estimates:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Estimates
      type: object
      required:
      - loglik
      - estimates
      title: Optimum
    Override:
      additionalProperties: false
      description: A score that an instructor sets. It counts in place of any submission's, until it is removed.
      properties:
        score:
          minimum: 0
          title: Score
          type: number
        comment:
          default: ''
          description: The student sees it, and so does the LMS.
          maxLength: 2000
          pattern: ^[^\x00]*$
          title: Comment
          type: string
      required:
      - score
      title: Override
      type: object
    OwnedDataset:
      properties:
        id:
          type: string
          title: Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        created_at:
          type: string
          format: date-time
          title: Created At
        rows:
          type: integer
          title: Rows
        columns:
          items:
            $ref: '#/components/schemas/ColumnSummary'
          type: array
          title: Columns
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        own:
          type: boolean
          title: Own
          description: False for one that an instructor has shared with the caller.
        shared:
          type: boolean
          title: Shared
      type: object
      required:
      - id
      - name
      - created_at
      - rows
      - columns
      - warnings
      - own
      - shared
      title: OwnedDataset
    PathCoefficient:
      properties:
        name:
          type: string
          title: Name
        at_min:
          anyOf:
          - type: number
          - type: 'null'
          title: At Min
        at_1se:
          anyOf:
          - type: number
          - type: 'null'
          title: At 1Se
        penalised:
          type: boolean
          title: Penalised
        enters_at:
          anyOf:
          - type: number
          - type: 'null'
          title: Enters At
          description: The largest lambda at which it is not 0.
        scale:
          type: number
          title: Scale
          description: Its column's SD. Times this, it is the standardised coefficient.
        path:
          items:
            type: number
          type: array
          title: Path
      type: object
      required:
      - name
      - at_min
      - at_1se
      - penalised
      - enters_at
      - scale
      - path
      title: PathCoefficient
    PathStep:
      properties:
        lambda:
          type: number
          title: Lambda
        price:
          type: number
          title: Price
          description: The same penalty as `price` on /v1/fits, with `price_alpha`, on standardised columns.
        nonzero:
          type: integer
          title: Nonzero
          description: Coefficients that are not 0, the intercept aside.
        explained:
          anyOf:
          - type: number
          - type: 'null'
          title: Explained
          description: The share of the null deviance.
        cv_mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Cv Mean
          description: The held-out deviance for each observation; for a Gaussian model, the mean squared error.
        cv_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Cv Se
      type: object
      required:
      - lambda
      - price
      - nonzero
      - explained
      - cv_mean
      - cv_se
      title: PathStep
    PenaltyReport:
      properties:
        price:
          anyOf:
          - type: number
          - type: 'null'
          title: Price
          description: As given, or the one that matches the budget. It is null for a ridge budget of 0.
        budget:
          anyOf:
          - type: number
          - type: 'null'
          title: Budget
        alpha:
          type: number
          title: Alpha
        'on':
          items:
            type: string
          type: array
          title: 'On'
        size:
          anyOf:
          - type: number
          - type: 'null'
          title: Size
          description: Σ [α |β| + (1 − α) β²] at the estimates.
        objective:
          anyOf:
          - type: number
          - type: 'null'
          title: Objective
          description: NLL + price × size.
      type: object
      required:
      - price
      - budget
      - alpha
      - 'on'
      - size
      - objective
      title: PenaltyReport
    PointAccuracy:
      properties:
        name:
          type: string
          title: Name
        truth:
          anyOf:
          - type: number
          - type: 'null'
          title: Truth
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
        bias:
          anyOf:
          - type: number
          - type: 'null'
          title: Bias
        variance:
          anyOf:
          - type: number
          - type: 'null'
          title: Variance
        mse:
          anyOf:
          - type: number
          - type: 'null'
          title: Mse
          description: bias² + variance.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
          description: These enclose 95% of the replicates.
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        at:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: boolean
            - type: 'null'
          type: object
          title: At
      type: object
      required:
      - name
      - truth
      - mean
      - bias
      - variance
      - mse
      - lower
      - upper
      - at
      title: PointAccuracy
    Position:
      properties:
        text:
          type: string
          title: Text
        start:
          type: integer
          title: Start
        end:
          type: integer
          title: End
        line:
          type: integer
          title: Line
          description: The line of `text` that it begins on, counted from 1.
          default: 1
      type: object
      required:
      - text
      - start
      - end
      - line
      title: Position
      description: 'A token in a formula: characters `start` up to, not including, `end`, counted from 0.'
    PosteriorCoefficient:
      properties:
        name:
          type: string
          title: Name
        prior:
          anyOf:
          - type: string
          - type: 'null'
          title: Prior
          description: As it was used, with any truncation. Null in a Stan program.
        default_prior:
          type: boolean
          title: Default Prior
        mode:
          anyOf:
          - type: number
          - type: 'null'
          title: Mode
          description: Of the joint posterior, on this scale. Null under a shared scale or a horseshoe, and in a Stan program.
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
        median:
          anyOf:
          - type: number
          - type: 'null'
          title: Median
        sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Sd
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
          description: The central interval.
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        mcse:
          anyOf:
          - type: number
          - type: 'null'
          title: Mcse
          description: The Monte Carlo error of `mean`.
        rhat:
          anyOf:
          - type: number
          - type: 'null'
          title: Rhat
        ess_bulk:
          anyOf:
          - type: number
          - type: 'null'
          title: Ess Bulk
        ess_tail:
          anyOf:
          - type: number
          - type: 'null'
          title: Ess Tail
      type: object
      required:
      - name
      - prior
      - default_prior
      - mode
      - mean
      - median
      - sd
      - lower
      - upper
      - mcse
      - rhat
      - ess_bulk
      - ess_tail
      title: PosteriorCoefficient
    PosteriorResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        name:
          type: string
          title: Name
        n:
          anyOf:
          - type: integer
          - type: 'null'
          title: N
        level:
          type: number
          title: Level
        seed:
          type: integer
          title: Seed
        coefficients:
          items:
            $ref: '#/components/schemas/PosteriorCoefficient'
          type: array
          title: Coefficients
          description: Then any shared scales. The draws are at the job's path followed by `/draws`.
        sampling:
          $ref: '#/components/schemas/Sampling'
        prior_checks:
          items:
            $ref: '#/components/schemas/PredictiveCheck'
          type: array
          title: Prior Checks
        posterior_checks:
          items:
            $ref: '#/components/schemas/PredictiveCheck'
          type: array
          title: Posterior Checks
        prior_curves:
          items:
            $ref: '#/components/schemas/PriorCurve'
          type: array
          title: Prior Curves
          description: For the first 12 coefficients whose prior has a closed form.
        random_effects:
          items:
            $ref: '#/components/schemas/GroupEffects'
          type: array
          title: Random Effects
          description: With each effect's posterior mean and SD.
          default: []
      type: object
      required:
      - warnings
      - name
      - n
      - level
      - seed
      - coefficients
      - sampling
      - prior_checks
      - posterior_checks
      - prior_curves
      - random_effects
      title: PosteriorResult
    Power:
      properties:
        name:
          type: string
          title: Name
        method:
          type: string
          enum:
          - f
          - exact
          - chisq
          - boundary
          - bootstrap
          title: Method
        power:
          anyOf:
          - type: number
          - type: 'null'
          title: Power
          description: The share of replicates with a p-value of `test_level` or less.
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        replicates:
          type: integer
          title: Replicates
      type: object
      required:
      - name
      - method
      - power
      - se
      - replicates
      title: Power
    Prediction:
      properties:
        name:
          type: string
          title: Name
        at:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: boolean
            - type: 'null'
          type: object
          title: At
          description: The row's values of the columns that the models read.
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
          description: Of the mean, by the delta method.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
          description: The interval for the mean.
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Sd
          description: Of one observation.
        prediction_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Prediction Lower
          description: The interval for one new observation, allowing for the error of the estimates.
        prediction_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Prediction Upper
        group_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Group Lower
          description: With random effects, the interval for the mean of one new group. Null for a fitted group.
        group_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Group Upper
        probabilities:
          items:
            $ref: '#/components/schemas/Probability'
          type: array
          title: Probabilities
          description: Of each level of an ordinal or multinomial response, which has no mean; or else of exceeding each of
            `above`.
          default: []
      type: object
      required:
      - name
      - at
      - mean
      - se
      - lower
      - upper
      - sd
      - prediction_lower
      - prediction_upper
      - group_lower
      - group_upper
      - probabilities
      title: Prediction
    PredictionResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        response:
          type: string
          title: Response
        of:
          anyOf:
          - type: string
          - type: 'null'
          title: Of
          description: What was predicted, if not the response. It has no scatter, so `sd` and the prediction limits are null.
        held:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: boolean
            - type: 'null'
          type: object
          title: Held
          description: 'The columns that were held at a typical value: a number''s median, or the commonest level.'
          default: {}
        level:
          type: number
          title: Level
        inference:
          anyOf:
          - type: string
            enum:
            - finite_sample
            - asymptotic
            description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          - type: 'null'
          title: Inference
        group:
          anyOf:
          - type: string
            enum:
            - average
            - typical
          - type: 'null'
          title: Group
          description: Null without random effects.
        along:
          anyOf:
          - type: string
          - type: 'null'
          title: Along
          description: Null unless the rows are a grid along a column.
        predictions:
          items:
            $ref: '#/components/schemas/Prediction'
          type: array
          title: Predictions
          description: The model's, or the weighted average of several.
        models:
          items:
            $ref: '#/components/schemas/ModelPredictions'
          type: array
          title: Models
          description: Each of several models, best first.
      type: object
      required:
      - warnings
      - integration
      - response
      - of
      - held
      - level
      - inference
      - group
      - along
      - predictions
      - models
      title: PredictionResult
    PredictiveCheck:
      properties:
        name:
          type: string
          enum:
          - mean
          - sd
          - min
          - max
          - zeros
          title: Name
        observed:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed
        median:
          anyOf:
          - type: number
          - type: 'null'
          title: Median
          description: Over datasets simulated from the draws; `lower` and `upper` enclose `level` of them.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
          description: The share of those that exceed the observed value, with ties counted half.
      type: object
      required:
      - name
      - observed
      - median
      - lower
      - upper
      - p_value
      title: PredictiveCheck
    PriorCurve:
      properties:
        name:
          type: string
          title: Name
        x:
          items:
            type: number
          type: array
          title: X
        density:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Density
      type: object
      required:
      - name
      - x
      - density
      title: PriorCurve
      description: A coefficient's prior density where its posterior lies.
    Probability:
      properties:
        name:
          type: string
          title: Name
          description: A level of the response, or `> 5`.
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
      type: object
      required:
      - name
      - probability
      - se
      - lower
      - upper
      title: Probability
    Problem:
      properties:
        type:
          type: string
          title: Type
        title:
          type: string
          title: Title
        status:
          type: integer
          title: Status
        code:
          type: string
          enum:
          - ambiguous_argument
          - ambiguous_data
          - broken_question
          - conflict
          - cyclic_graph
          - degenerate_fold
          - doubtful_column
          - forbidden
          - foreign_request
          - incomparable_models
          - internal_error
          - invalid_model
          - invalid_prior
          - invalid_program
          - invalid_request
          - invalid_values
          - launch_refused
          - likely_typo
          - limit_exceeded
          - memory_limit
          - method_not_allowed
          - no_adjustment_set
          - no_attempts_left
          - no_estimates
          - no_rows
          - no_valid_start
          - not_found
          - not_nested
          - not_normalised
          - not_ready
          - past_due
          - platform_unreachable
          - priors_required
          - rate_limited
          - response_outside_support
          - sampling_failed
          - stan_unavailable
          - storage_full
          - storage_unavailable
          - syntax_error
          - time_limit
          - too_large
          - too_many_jobs
          - unauthorized
          - unknown_column
          - unknown_distribution
          - unknown_function
          - unknown_level
          - unknown_parameter
          - unknown_variable
          - unreadable_data
          - workbench_closed
          - worker_lost
          title: Code
        detail:
          type: string
          title: Detail
          description: What was found, and where.
        hint:
          anyOf:
          - type: string
          - type: 'null'
          title: Hint
          description: What to try.
        field:
          anyOf:
          - type: string
          - type: 'null'
          title: Field
          description: The request field at fault, such as `models[1].formula`.
        value:
          anyOf:
          - type: string
          - type: 'null'
          title: Value
        rows:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Rows
          description: The first rows at fault, counted from 1 below the header.
        position:
          anyOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
        choices:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Choices
          description: Valid names, nearest first.
        instance:
          anyOf:
          - type: string
          - type: 'null'
          title: Instance
          description: The job that failed, when a POST answers with its error.
      type: object
      required:
      - type
      - title
      - status
      - code
      - detail
      - hint
      - field
      - value
      - rows
      - position
      - choices
      - instance
      title: Problem
    ProfileInterval:
      properties:
        name:
          type: string
          title: Name
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        lower_status:
          type: string
          enum:
          - found
          - at_bound
          - unbounded
          - failed
          title: Lower Status
          description: '`at_bound`: the limit is the edge of the allowed range. It is null if `unbounded` or `failed`.'
        upper_status:
          type: string
          enum:
          - found
          - at_bound
          - unbounded
          - failed
          title: Upper Status
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
          description: By the delta method, for a derived quantity.
        wald_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Wald Lower
        wald_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Wald Upper
        method:
          type: string
          enum:
          - profile
          - chisq
          title: Method
          description: '`chisq`: the exact limits of a normal model''s SD, which do not lie at the cutoff.'
          default: profile
      type: object
      required:
      - name
      - estimate
      - lower
      - upper
      - lower_status
      - upper_status
      - se
      - wald_lower
      - wald_upper
      - method
      title: ProfileInterval
    ProfileResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        name:
          type: string
          title: Name
        level:
          type: number
          title: Level
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          default: asymptotic
        loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: Loglik
        cutoff:
          anyOf:
          - type: number
          - type: 'null'
          title: Cutoff
          description: The negative log-likelihood at the limits.
        cutoff_delta:
          type: number
          title: Cutoff Delta
        restarted:
          type: boolean
          title: Restarted
          description: Whether profiling found a better optimum than the first fit.
        intervals:
          items:
            $ref: '#/components/schemas/ProfileInterval'
          type: array
          title: Intervals
        curves:
          items:
            $ref: '#/components/schemas/Curve'
          type: array
          title: Curves
      type: object
      required:
      - warnings
      - integration
      - name
      - level
      - inference
      - loglik
      - cutoff
      - cutoff_delta
      - restarted
      - intervals
      - curves
      title: ProfileResult
    Proposal:
      properties:
        adjust:
          items:
            type: string
          type: array
          title: Adjust
        valid:
          type: boolean
          title: Valid
        minimal:
          type: boolean
          title: Minimal
          description: Whether it is valid and no smaller part of it is.
        fault:
          anyOf:
          - type: string
            enum:
            - opens
            - leaves_open
            - blocks
            - distorts
          - type: 'null'
          title: Fault
        path:
          anyOf:
          - $ref: '#/components/schemas/DiagramPath'
          - type: 'null'
        reason:
          type: string
          title: Reason
      type: object
      required:
      - adjust
      - valid
      - minimal
      - fault
      - path
      - reason
      title: Proposal
    QuestionProgress:
      properties:
        name:
          type: string
          title: Name
        verdicts:
          additionalProperties:
            type: integer
          propertyNames:
            enum:
            - correct
            - partly_correct
            - incorrect
            - unanswered
          type: object
          title: Verdicts
          description: Of the submissions that count.
        correct_at_first:
          type: integer
          title: Correct At First
        slips:
          items:
            $ref: '#/components/schemas/SlipCount'
          type: array
          title: Slips
      type: object
      required:
      - name
      - verdicts
      - correct_at_first
      - slips
      title: QuestionProgress
    RegionResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        name:
          type: string
          title: Name
        level:
          type: number
          title: Level
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          default: asymptotic
        loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: Loglik
        cutoff:
          anyOf:
          - type: number
          - type: 'null'
          title: Cutoff
          description: The negative log-likelihood on the outline.
        cutoff_delta:
          type: number
          title: Cutoff Delta
        contours:
          additionalProperties:
            type: number
          type: object
          title: Contours
          description: The `cutoff_delta` of other levels, by level.
          default: {}
        restarted:
          type: boolean
          title: Restarted
        extent:
          items:
            $ref: '#/components/schemas/Limits'
          type: array
          title: Extent
        closed:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Closed
          description: False if the region runs on beyond the outline, to infinity or to where it could not be followed.
        outline:
          items:
            prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Outline
          description: A polygon in the order of `extent`. Its last point repeats its first.
        ellipse:
          items:
            prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Ellipse
          description: The Wald approximation to it; empty where that does not apply.
        grid:
          anyOf:
          - $ref: '#/components/schemas/Grid'
          - type: 'null'
        points:
          items:
            $ref: '#/components/schemas/Evaluation'
          type: array
          title: Points
      type: object
      required:
      - warnings
      - integration
      - name
      - level
      - inference
      - loglik
      - cutoff
      - cutoff_delta
      - contours
      - restarted
      - extent
      - closed
      - outline
      - ellipse
      - grid
      - points
      title: RegionResult
    Regrade:
      properties:
        id:
          type: string
          title: Id
        preview:
          type: boolean
          title: Preview
          description: Whether it only shows what would change.
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          type: number
          title: Progress
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        max_score:
          anyOf:
          - type: number
          - type: 'null'
          title: Max Score
          description: Under the new questions.
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        changes:
          anyOf:
          - items:
              $ref: '#/components/schemas/ScoreChange'
            type: array
          - type: 'null'
          title: Changes
          description: For a preview that has succeeded, each score that counts and would change.
        unchanged:
          anyOf:
          - type: integer
          - type: 'null'
          title: Unchanged
      type: object
      required:
      - id
      - preview
      - status
      - progress
      - error
      - max_score
      - warnings
      - changes
      - unchanged
      title: Regrade
      description: The job that marks all work against changed questions.
    RegularizationResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        n:
          type: integer
          title: N
        alpha:
          type: number
          title: Alpha
          description: The one with the least `cv_mean`. All but `alphas` is of this one.
        price_alpha:
          type: number
          title: Price Alpha
        lambda_min:
          type: number
          title: Lambda Min
        lambda_1se:
          type: number
          title: Lambda 1Se
        path:
          items:
            $ref: '#/components/schemas/PathStep'
          type: array
          title: Path
        coefficients:
          items:
            $ref: '#/components/schemas/PathCoefficient'
          type: array
          title: Coefficients
        entry_order:
          items:
            type: string
          type: array
          title: Entry Order
        alphas:
          items:
            $ref: '#/components/schemas/AlphaSummary'
          type: array
          title: Alphas
        folds:
          items:
            type: string
          type: array
          title: Folds
          description: The fold of each row that was used.
        seed:
          anyOf:
          - type: integer
          - type: 'null'
          title: Seed
        left_out:
          additionalProperties:
            type: string
          type: object
          title: Left Out
          description: Terms that would bias the causal effect, each with the reason.
        causal:
          anyOf:
          - $ref: '#/components/schemas/CausalSummary'
          - type: 'null'
      type: object
      required:
      - warnings
      - n
      - alpha
      - price_alpha
      - lambda_min
      - lambda_1se
      - path
      - coefficients
      - entry_order
      - alphas
      - folds
      - seed
      - left_out
      - causal
      title: RegularizationResult
    Residual:
      properties:
        row:
          type: integer
          title: Row
        observed:
          type: number
          title: Observed
        fitted:
          anyOf:
          - type: number
          - type: 'null'
          title: Fitted
        residual:
          anyOf:
          - type: number
          - type: 'null'
          title: Residual
          description: Standard normal if the model is right.
      type: object
      required:
      - row
      - observed
      - fitted
      - residual
      title: Residual
    RivalResult:
      properties:
        adjustment_sets:
          anyOf:
          - items:
              items:
                type: string
              type: array
            type: array
          - type: 'null'
          title: Adjustment Sets
          description: The minimal ones. `[[]]` means that none is needed, `[]` that none works, and null that no effect was
            named.
        adjustment_sets_complete:
          type: boolean
          title: Adjustment Sets Complete
        independencies:
          items:
            $ref: '#/components/schemas/Independence'
          type: array
          title: Independencies
        independencies_complete:
          type: boolean
          title: Independencies Complete
        tested:
          type: integer
          title: Tested
        rejected:
          type: integer
          title: Rejected
        consistent:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Consistent
          description: Whether no test rejects the diagram. Null if there was none.
        name:
          type: string
          title: Name
        same_implications:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Same Implications
          description: Whether it implies the same independencies as `dag`, so that they cannot tell the two apart.
      type: object
      required:
      - adjustment_sets
      - adjustment_sets_complete
      - independencies
      - independencies_complete
      - tested
      - rejected
      - consistent
      - name
      - same_implications
      title: RivalResult
    Sampling:
      properties:
        chains:
          type: integer
          title: Chains
        draws:
          type: integer
          title: Draws
          description: Of all chains together.
        divergences:
          type: integer
          title: Divergences
        max_rhat:
          anyOf:
          - type: number
          - type: 'null'
          title: Max Rhat
        min_ess:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ess
        careful:
          type: boolean
          title: Careful
          description: Whether the first run's diagnostics were poor, so that these are from a second, slower one.
        trustworthy:
          type: boolean
          title: Trustworthy
      type: object
      required:
      - chains
      - draws
      - divergences
      - max_rhat
      - min_ess
      - careful
      - trustworthy
      title: Sampling
    ScoreChange:
      properties:
        student:
          type: string
          title: Student
        display_name:
          anyOf:
          - type: string
          - type: 'null'
          title: Display Name
        before:
          type: number
          title: Before
        after:
          anyOf:
          - type: number
          - type: 'null'
          title: After
          description: Null if they have handed in more work since the preview.
      type: object
      required:
      - student
      - display_name
      - before
      - after
      title: ScoreChange
    Selection:
      properties:
        name:
          type: string
          enum:
          - aic
          - aicc
          - bic
          - lasso_min
          - lasso_1se
          title: Name
        exact:
          anyOf:
          - type: number
          - type: 'null'
          title: Exact
          description: The share of replicates in which it picks the true terms and no others.
        all_true:
          anyOf:
          - type: number
          - type: 'null'
          title: All True
        false_terms:
          anyOf:
          - type: number
          - type: 'null'
          title: False Terms
          description: The mean number that it picks wrongly.
        terms:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Terms
          description: How often it picks each.
        replicates:
          type: integer
          title: Replicates
      type: object
      required:
      - name
      - exact
      - all_true
      - false_terms
      - terms
      - replicates
      title: Selection
    Sensitivity:
      properties:
        scale:
          type: number
          title: Scale
          description: What the scale of every prior was multiplied by.
        log_marginal:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Marginal
        log_bayes_factor:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Bayes Factor
      type: object
      required:
      - scale
      - log_marginal
      - log_bayes_factor
      title: Sensitivity
    Session:
      properties:
        token:
          type: string
          title: Token
          description: Send it as a key.
        expires_at:
          type: string
          format: date-time
          title: Expires At
      type: object
      required:
      - token
      - expires_at
      title: Session
    ShownKey:
      properties:
        about:
          type: string
          title: About
          description: Whose key it is.
        student:
          anyOf:
          - type: string
          - type: 'null'
          title: Student
        definition:
          additionalProperties: true
          type: object
          title: Definition
          description: The assignment as it now stands, with its seed.
        revision:
          type: string
          title: Revision
        datasets:
          additionalProperties:
            type: string
          type: object
          title: Datasets
          description: The ids of the assignment's own data, by name.
        accepts:
          additionalProperties:
            $ref: '#/components/schemas/Acceptance'
          type: object
          title: Accepts
        keys:
          additionalProperties:
            additionalProperties: true
            type: object
          type: object
          title: Keys
          description: The same, with every digit.
      type: object
      required:
      - about
      - student
      - definition
      - revision
      - datasets
      - accepts
      - keys
      title: ShownKey
    SimulatedModel:
      properties:
        name:
          type: string
          title: Name
        failed:
          type: integer
          title: Failed
          description: Replicates that could not be fitted. They are left out of this model's figures.
        squared_bias:
          anyOf:
          - type: number
          - type: 'null'
          title: Squared Bias
          description: Averaged over the points, as are `variance` and `mse`.
        variance:
          anyOf:
          - type: number
          - type: 'null'
          title: Variance
        mse:
          anyOf:
          - type: number
          - type: 'null'
          title: Mse
        chosen_by_aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Chosen By Aic
          description: The share of replicates in which it is the best of `models`. Null if it never has an AIC.
        chosen_by_aicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Chosen By Aicc
        chosen_by_bic:
          anyOf:
          - type: number
          - type: 'null'
          title: Chosen By Bic
        predictions:
          items:
            $ref: '#/components/schemas/PointAccuracy'
          type: array
          title: Predictions
        coefficients:
          items:
            $ref: '#/components/schemas/Accuracy'
          type: array
          title: Coefficients
        examples:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Examples
          description: The predictions of the first 20 replicates.
      type: object
      required:
      - name
      - failed
      - squared_bias
      - variance
      - mse
      - chosen_by_aic
      - chosen_by_aicc
      - chosen_by_bic
      - predictions
      - coefficients
      - examples
      title: SimulatedModel
    SimulationResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        n:
          type: integer
          title: N
        replicates:
          type: integer
          title: Replicates
        seed:
          type: integer
          title: Seed
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          default: asymptotic
        truth:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Truth
        true_terms:
          items:
            type: string
          type: array
          title: True Terms
        along:
          anyOf:
          - type: string
          - type: 'null'
          title: Along
        models:
          items:
            $ref: '#/components/schemas/SimulatedModel'
          type: array
          title: Models
          description: Least `mse` first.
        tests:
          items:
            $ref: '#/components/schemas/Power'
          type: array
          title: Tests
        selection:
          items:
            $ref: '#/components/schemas/Selection'
          type: array
          title: Selection
        datasets:
          items:
            type: string
          type: array
          title: Datasets
          description: The ids of those that were saved.
      type: object
      required:
      - warnings
      - n
      - replicates
      - seed
      - inference
      - truth
      - true_terms
      - along
      - models
      - tests
      - selection
      - datasets
      title: SimulationResult
    SlipCount:
      properties:
        code:
          type: string
          title: Code
        label:
          type: string
          title: Label
        students:
          items:
            type: string
          type: array
          title: Students
          description: Those who made it in any attempt.
      type: object
      required:
      - code
      - label
      - students
      title: SlipCount
    Standing:
      properties:
        progress:
          type: string
          enum:
          - not_started
          - started
          - marking
          - graded
          title: Progress
          description: '`started` has a draft, and nothing that is graded.'
        attempts_used:
          type: integer
          title: Attempts Used
        attempts_left:
          anyOf:
          - type: integer
          - type: 'null'
          title: Attempts Left
        score:
          anyOf:
          - type: number
          - type: 'null'
          title: Score
          description: The one that counts.
        submission:
          anyOf:
          - type: string
          - type: 'null'
          title: Submission
          description: The id of the best or the last, which gives the score unless `override` does.
        submitted_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Submitted At
        late:
          type: boolean
          title: Late
        override:
          anyOf:
          - $ref: '#/components/schemas/Override'
          - type: 'null'
      type: object
      required:
      - progress
      - attempts_used
      - attempts_left
      - score
      - submission
      - submitted_at
      - late
      - override
      title: Standing
    Student:
      properties:
        name:
          type: string
          title: Name
        display_name:
          anyOf:
          - type: string
          - type: 'null'
          title: Display Name
          description: As a class list or an LMS gave it.
        lms_user:
          anyOf:
          - type: string
          - type: 'null'
          title: Lms User
      type: object
      required:
      - name
      - display_name
      - lms_user
      title: Student
    StudentProgress:
      properties:
        progress:
          type: string
          enum:
          - not_started
          - started
          - marking
          - graded
          title: Progress
          description: '`started` has a draft, and nothing that is graded.'
        attempts_used:
          type: integer
          title: Attempts Used
        attempts_left:
          anyOf:
          - type: integer
          - type: 'null'
          title: Attempts Left
        score:
          anyOf:
          - type: number
          - type: 'null'
          title: Score
          description: The one that counts.
        submission:
          anyOf:
          - type: string
          - type: 'null'
          title: Submission
          description: The id of the best or the last, which gives the score unless `override` does.
        submitted_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Submitted At
        late:
          type: boolean
          title: Late
        override:
          anyOf:
          - $ref: '#/components/schemas/Override'
          - type: 'null'
        student:
          type: string
          title: Student
        display_name:
          anyOf:
          - type: string
          - type: 'null'
          title: Display Name
        due_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Due At
          description: With their extension.
        extended:
          type: boolean
          title: Extended
        questions:
          items:
            $ref: '#/components/schemas/Feedback'
          type: array
          title: Questions
          description: The marks of `submission`.
        delivery:
          anyOf:
          - $ref: '#/components/schemas/Delivery'
          - type: 'null'
          description: For instructors. Of several columns in an LMS, the one that has fared worst.
      type: object
      required:
      - progress
      - attempts_used
      - attempts_left
      - score
      - submission
      - submitted_at
      - late
      - override
      - student
      - display_name
      - due_at
      - extended
      - questions
      - delivery
      title: StudentProgress
    StudentRecords:
      properties:
        name:
          type: string
          title: Name
        display_name:
          anyOf:
          - type: string
          - type: 'null'
          title: Display Name
          description: As a class list or an LMS gave it.
        lms_user:
          anyOf:
          - type: string
          - type: 'null'
          title: Lms User
        keys:
          items:
            $ref: '#/components/schemas/Key'
          type: array
          title: Keys
        datasets:
          items:
            additionalProperties: true
            type: object
          type: array
          title: Datasets
        jobs:
          items:
            additionalProperties: true
            type: object
          type: array
          title: Jobs
        submissions:
          items:
            additionalProperties: true
            type: object
          type: array
          title: Submissions
        extensions:
          items:
            additionalProperties: true
            type: object
          type: array
          title: Extensions
        scores:
          items:
            additionalProperties: true
            type: object
          type: array
          title: Scores
        overrides:
          items:
            additionalProperties: true
            type: object
          type: array
          title: Overrides
        drafts:
          items:
            additionalProperties: true
            type: object
          type: array
          title: Drafts
      type: object
      required:
      - name
      - display_name
      - lms_user
      - keys
      - datasets
      - jobs
      - submissions
      - extensions
      - scores
      - overrides
      - drafts
      title: StudentRecords
      description: Everything that is kept about a student.
    Submission:
      properties:
        id:
          type: string
          title: Id
        assignment:
          type: string
          title: Assignment
        student:
          anyOf:
          - type: string
          - type: 'null'
          title: Student
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it could not be graded, in which case it costs no attempt.
        created_at:
          type: string
          format: date-time
          title: Created At
        attempt:
          type: integer
          title: Attempt
        attempts_left:
          anyOf:
          - type: integer
          - type: 'null'
          title: Attempts Left
        late:
          type: boolean
          title: Late
        answers:
          additionalProperties: true
          type: object
          title: Answers
        score:
          anyOf:
          - type: number
          - type: 'null'
          title: Score
        max_score:
          type: number
          title: Max Score
        questions:
          items:
            $ref: '#/components/schemas/Feedback'
          type: array
          title: Questions
        earlier_grades:
          items:
            $ref: '#/components/schemas/EarlierGrade'
          type: array
          title: Earlier Grades
          description: Those that regrades have changed, oldest first.
      type: object
      required:
      - id
      - assignment
      - student
      - status
      - error
      - created_at
      - attempt
      - attempts_left
      - late
      - answers
      - score
      - max_score
      - questions
      - earlier_grades
      title: Submission
    Subset:
      properties:
        name:
          type: string
          title: Name
        terms:
          items:
            type: string
          type: array
          title: Terms
        eligible:
          type: boolean
          title: Eligible
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the causal diagram allows it, or does not.
        k:
          type: integer
          title: K
        loglik:
          anyOf:
          - type: number
          - type: 'null'
          title: Loglik
        delta:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta
          description: By the chosen criterion, as is `weight`.
        weight:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight
        aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Aic
        aicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Aicc
        bic:
          anyOf:
          - type: number
          - type: 'null'
          title: Bic
        qaic:
          anyOf:
          - type: number
          - type: 'null'
          title: Qaic
        qaicc:
          anyOf:
          - type: number
          - type: 'null'
          title: Qaicc
        coefficients:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Coefficients
      type: object
      required:
      - name
      - terms
      - eligible
      - reason
      - k
      - loglik
      - delta
      - weight
      - aic
      - aicc
      - bic
      - qaic
      - qaicc
      - coefficients
      title: Subset
    SubsetsResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        best:
          anyOf:
          - type: string
          - type: 'null'
          title: Best
        criterion:
          type: string
          enum:
          - aic
          - aicc
          - bic
          - qaic
          - qaicc
          title: Criterion
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
          default: asymptotic
        n:
          type: integer
          title: N
        c_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: C Hat
        count:
          type: integer
          title: Count
        within_2:
          type: integer
          title: Within 2
          description: How many subsets lie within 2 units of the best, itself included.
        table:
          items:
            $ref: '#/components/schemas/Subset'
          type: array
          title: Table
        importance:
          items:
            $ref: '#/components/schemas/Importance'
          type: array
          title: Importance
        averaged:
          items:
            $ref: '#/components/schemas/Average'
          type: array
          title: Averaged
          description: Over all subsets, with 0 where a term is left out.
        conditional:
          items:
            $ref: '#/components/schemas/Average'
          type: array
          title: Conditional
          description: Over the subsets that hold the term.
        causal:
          anyOf:
          - $ref: '#/components/schemas/CausalSummary'
          - type: 'null'
      type: object
      required:
      - warnings
      - integration
      - best
      - criterion
      - inference
      - n
      - c_hat
      - count
      - within_2
      - table
      - importance
      - averaged
      - conditional
      - causal
      title: SubsetsResult
    TermTest:
      properties:
        name:
          type: string
          title: Name
          description: As `wool:tension`; in a submodel `a.predator`; for a random term `(1 | site)` or `x in (x | site)`.
        df:
          type: integer
          title: Df
          description: The number of parameters that the term adds.
        statistic:
          anyOf:
          - type: number
          - type: 'null'
          title: Statistic
          description: F for `method` f. Otherwise the deviance, divided by the dispersion of a quasi family.
        residual_df:
          anyOf:
          - type: integer
          - type: number
          - type: 'null'
          title: Residual Df
          description: The second degrees of freedom of F. In a linear mixed model they are Satterthwaite's.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        method:
          type: string
          enum:
          - f
          - exact
          - chisq
          - boundary
          - bootstrap
          title: Method
        delta_aic:
          anyOf:
          - type: number
          - type: 'null'
          title: Delta Aic
          description: How much AIC rises without the term. Null for a quasi family.
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
          description: Why the plain chi-square was not used, or why there is no test.
        replicates:
          anyOf:
          - type: integer
          - type: 'null'
          title: Replicates
          description: The bootstrap replicates that the p-value rests on.
        lenient:
          type: boolean
          title: Lenient
          description: Whether a warning gives cause to think this p-value too small.
          default: false
        effect:
          anyOf:
          - type: string
            enum:
            - total
            - direct
          - type: 'null'
          title: Effect
          description: With `causal`, the kind of effect that the term may be read as. Null if it may be read as none.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
      type: object
      required:
      - name
      - df
      - statistic
      - residual_df
      - p_value
      - method
      - delta_aic
      - note
      - replicates
      - lenient
      - effect
      - reason
      title: TermTest
      description: A model with the term against one without. Both lack the terms that contain it, and have all the others.
    TermsResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        integration:
          anyOf:
          - type: string
            enum:
            - exact
            - quadrature
            - laplace
            description: How the random effects were integrated out. Null if there are none.
          - type: 'null'
          title: Integration
        name:
          type: string
          title: Name
        distribution:
          type: string
          title: Distribution
        n:
          type: integer
          title: N
        inference:
          type: string
          enum:
          - finite_sample
          - asymptotic
          title: Inference
          description: '`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square.'
        reml:
          type: boolean
          title: Reml
          description: Whether the F tests of a linear mixed model are from a fit by REML.
        c_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: C Hat
          description: Pearson's dispersion, for counts and quasi families.
        terms:
          items:
            $ref: '#/components/schemas/TermTest'
          type: array
          title: Terms
        seed:
          anyOf:
          - type: integer
          - type: 'null'
          title: Seed
          description: Null if nothing was random.
        causal:
          anyOf:
          - $ref: '#/components/schemas/CausalSummary'
          - type: 'null'
          description: If the request or its diagram names an exposure.
      type: object
      required:
      - warnings
      - integration
      - name
      - distribution
      - n
      - inference
      - reml
      - c_hat
      - terms
      - seed
      - causal
      title: TermsResult
    ValidatedModel:
      properties:
        name:
          type: string
          title: Name
        eligible:
          type: boolean
          title: Eligible
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the causal diagram allows it, or does not.
        exposure:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Exposure
          description: The causal exposure's coefficients.
        elpd_diff:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd Diff
          description: From the best.
        se_diff:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Diff
        pointwise:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Pointwise
          description: In the order of `rows`.
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
          description: The held-out log-likelihood. It is null if any fold could not be fitted or scored.
        se_elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Elpd
        failed_folds:
          items:
            type: string
          type: array
          title: Failed Folds
      type: object
      required:
      - name
      - eligible
      - reason
      - exposure
      - elpd_diff
      - se_diff
      - pointwise
      - elpd
      - se_elpd
      - failed_folds
      title: ValidatedModel
    Variable:
      properties:
        name:
          type: string
          title: Name
        role:
          type: string
          enum:
          - exposure
          - outcome
          - confounder
          - mediator
          - collider
          - descendant_of_outcome
          - descendant_of_mediator
          - descendant_of_collider
          - instrument
          - neutral
          title: Role
        include:
          anyOf:
          - type: string
            enum:
            - always
            - never
            - optional
          - type: 'null'
          title: Include
          description: Whether every valid set has it, none, or some. Null if no set is valid, and for the exposure and the
            outcome.
        advice:
          type: string
          title: Advice
      type: object
      required:
      - name
      - role
      - include
      - advice
      title: Variable
    Vocabulary:
      properties:
        distributions:
          additionalProperties:
            items:
              type: string
            type: array
          type: object
          title: Distributions
          description: Each with the names of its usual arguments.
        functions:
          items:
            type: string
          type: array
          title: Functions
        calls:
          items:
            type: string
          type: array
          title: Calls
          description: R's fitting functions that can be pasted.
        families:
          items:
            type: string
          type: array
          title: Families
        priors:
          items:
            type: string
          type: array
          title: Priors
      type: object
      required:
      - distributions
      - functions
      - calls
      - families
      - priors
      title: Vocabulary
      description: The names that have a meaning in a model's text.
    AssignmentChange:
      additionalProperties: false
      description: A field that is left out stays as it is.
      properties:
        title:
          default: Assignment
          maxLength: 200
          minLength: 1
          title: Title
          type: string
        published:
          default: true
          description: Whether students can see it.
          title: Published
          type: boolean
        archived:
          default: false
          description: Whether it is put away. It then takes no more work, and its scores stay.
          title: Archived
          type: boolean
        attempts:
          anyOf:
          - maximum: 1000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          title: Attempts
        opens_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          description: Until then students cannot see it, though it is published.
          title: Opens At
        due_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Due At
        late_credit:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - type: 'null'
          default: null
          description: The share of its score that late work keeps. Unless given, late work is refused.
          title: Late Credit
        counts:
          default: best
          enum:
          - best
          - last
          title: Counts
          type: string
        workbench:
          default: true
          description: If false, a student can run no analysis while its `state` for them is `open` or `late`.
          title: Workbench
          type: boolean
        questions:
          anyOf:
          - items:
              $ref: '#/components/schemas/Question'
            maxItems: 100
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: All of them, in order. Work that is in is regraded, with its answers paired to these by `name`.
          title: Questions
        data:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          description: This and `personal` can change only while the assignment is unpublished and has no student's work.
          title: Data
        personal:
          anyOf:
          - $ref: '#/components/schemas/Personal'
          - type: 'null'
          default: null
        revision:
          anyOf:
          - maxLength: 32
            type: string
          - type: 'null'
          default: null
          description: The one that was read. If the questions have changed since, a change to them is a `conflict`.
          title: Revision
      title: AssignmentChange
      type: object
    AssignmentRequest:
      additionalProperties: false
      properties:
        title:
          maxLength: 200
          minLength: 1
          title: Title
          type: string
        published:
          default: true
          description: Whether students can see it.
          title: Published
          type: boolean
        archived:
          default: false
          description: Whether it is put away. It then takes no more work, and its scores stay.
          title: Archived
          type: boolean
        attempts:
          anyOf:
          - maximum: 1000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          title: Attempts
        opens_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          description: Until then students cannot see it, though it is published.
          title: Opens At
        due_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Due At
        late_credit:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - type: 'null'
          default: null
          description: The share of its score that late work keeps. Unless given, late work is refused.
          title: Late Credit
        counts:
          default: best
          enum:
          - best
          - last
          title: Counts
          type: string
        workbench:
          default: true
          description: If false, a student can run no analysis while its `state` for them is `open` or `late`.
          title: Workbench
          type: boolean
        data:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          title: Data
        questions:
          items:
            $ref: '#/components/schemas/Question'
          maxItems: 100
          minItems: 1
          title: Questions
          type: array
        personal:
          anyOf:
          - $ref: '#/components/schemas/Personal'
          - type: 'null'
          default: null
        seed:
          anyOf:
          - exclusiveMaximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Fixes students' own data and any random analysis. Drawn unless given, and never shown to students.
          title: Seed
      required:
      - title
      - questions
      title: AssignmentRequest
      type: object
    BayesianComparisonRequest:
      additionalProperties: false
      properties:
        data:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          description: Stan programs that bring their own data need none.
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        draws:
          default: 1000
          description: From each of four chains.
          maximum: 20000
          minimum: 100
          title: Draws
          type: integer
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
        models:
          items:
            oneOf:
            - anyOf:
              - $ref: '#/components/schemas/Model'
              - type: string
            - $ref: '#/components/schemas/StanProgram'
          maxItems: 64
          minItems: 1
          title: Models
          type: array
        refit:
          default: true
          description: Repairs the rows whose Pareto k is too high.
          title: Refit
          type: boolean
        max_refits:
          default: 10
          description: For each model.
          maximum: 200
          minimum: 1
          title: Max Refits
          type: integer
        groups:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column whose groups are each left out whole, in the place of single rows.
          title: Groups
        bayes_factors:
          default: false
          description: Whether to give each model's marginal likelihood too. Every parameter then needs a proper prior.
          title: Bayes Factors
          type: boolean
        causal:
          anyOf:
          - $ref: '#/components/schemas/Causal'
          - type: 'null'
          default: null
      required:
      - models
      title: BayesianComparisonRequest
      type: object
    BootstrapRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        parameters:
          anyOf:
          - items:
              type: string
            maxItems: 2000
            type: array
          - type: 'null'
          default: null
          description: Coefficients, or parameters with all their coefficients. Unless given, all.
          title: Parameters
        derived:
          additionalProperties:
            type: string
          default: {}
          description: Functions of the coefficients, each with a name.
          examples:
          - max_kill: 1 / h
          maxProperties: 50
          propertyNames:
            maxLength: 10000
            minLength: 1
          title: Derived
          type: object
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        replicates:
          default: 1999
          description: How many datasets to simulate.
          maximum: 100000
          minimum: 19
          title: Replicates
          type: integer
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
      required:
      - data
      - model
      title: BootstrapRequest
      type: object
    Causal:
      additionalProperties: false
      description: The effect that the models are meant to estimate.
      properties:
        dag:
          description: In dagitty's syntax; the braces are optional.
          maxLength: 100000
          title: Dag
          type: string
        exposure:
          anyOf:
          - maxLength: 200
            minLength: 1
            type: string
          - type: 'null'
          default: null
          description: Unless given, the variable that the diagram marks `[exposure]`.
          title: Exposure
        outcome:
          anyOf:
          - maxLength: 200
            minLength: 1
            type: string
          - type: 'null'
          default: null
          description: Unless given, the variable that the diagram marks `[outcome]`.
          title: Outcome
        effect:
          default: total
          enum:
          - total
          - direct
          title: Effect
          type: string
      required:
      - dag
      title: Causal
      type: object
    ComparisonRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        models:
          items:
            anyOf:
            - $ref: '#/components/schemas/Model'
            - type: string
          maxItems: 64
          minItems: 1
          title: Models
          type: array
        criterion:
          default: aic
          enum:
          - aic
          - aicc
          - bic
          - qaic
          - qaicc
          title: Criterion
          type: string
        tests:
          anyOf:
          - items:
              maxItems: 2
              minItems: 2
              prefixItems:
              - type: string
              - type: string
              type: array
            maxItems: 4096
            type: array
          - type: 'null'
          default: null
          description: Pairs of model names, in either order. Unless given, every nested pair.
          title: Tests
        test_method:
          default: auto
          description: '`auto` uses F, the chi-square or a boundary mixture where one applies, and otherwise the bootstrap.'
          enum:
          - auto
          - bootstrap
          title: Test Method
          type: string
        replicates:
          default: 999
          description: How many datasets to simulate.
          maximum: 100000
          minimum: 19
          title: Replicates
          type: integer
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
        c_hat:
          anyOf:
          - maximum: 1000000000000.0
            minimum: 1
            type: number
          - type: 'null'
          default: null
          description: The dispersion for QAIC, in place of the estimate.
          title: C Hat
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        causal:
          anyOf:
          - $ref: '#/components/schemas/Causal'
          - type: 'null'
          default: null
          description: Ranks only the models that a causal diagram allows to estimate an effect.
      required:
      - data
      - models
      title: ComparisonRequest
      type: object
    CourseRequest:
      additionalProperties: false
      properties:
        title:
          maxLength: 200
          minLength: 1
          title: Title
          type: string
        assignments:
          anyOf:
          - items:
              maxLength: 200
              minLength: 1
              type: string
            maxItems: 1000
            type: array
          - type: 'null'
          default: null
          description: 'The ids of those to copy into it: all of the caller''s course, unless given.'
          title: Assignments
      required:
      - title
      title: CourseRequest
      type: object
    CrossValidationRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        models:
          items:
            anyOf:
            - $ref: '#/components/schemas/Model'
            - type: string
          maxItems: 64
          minItems: 1
          title: Models
          type: array
        folds:
          default: 10
          description: How many to draw; a fold for each row; the column that holds those; or `loo`, to leave out one at a
            time.
          oneOf:
          - maximum: 5000
            minimum: 2
            type: integer
          - type: string
          - items:
              anyOf:
              - type: integer
              - type: string
            type: array
          title: Folds
        stratify:
          anyOf:
          - type: boolean
          - type: string
          - type: 'null'
          default: null
          description: Spreads each class of this column, or of the response if true, evenly. A binary response is, unless
            false.
          title: Stratify
        groups:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column whose rows stay together in one fold.
          title: Groups
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
        validation:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          description: Rows to score, in place of folds. The models are fitted to all of `data`.
          title: Validation
        causal:
          anyOf:
          - $ref: '#/components/schemas/Causal'
          - type: 'null'
          default: null
      required:
      - data
      - models
      title: CrossValidationRequest
      type: object
    DagRequest:
      additionalProperties: false
      properties:
        data:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          description: To test the diagram against.
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        dag:
          description: In dagitty's syntax; the braces are optional.
          maxLength: 100000
          title: Dag
          type: string
        exposure:
          anyOf:
          - items:
              type: string
            type: array
          - type: string
          - type: 'null'
          default: null
          description: Unless given, what the diagram marks `[exposure]`.
          title: Exposure
        outcome:
          anyOf:
          - items:
              type: string
            type: array
          - type: string
          - type: 'null'
          default: null
          description: Unless given, what the diagram marks `[outcome]`.
          title: Outcome
        effect:
          default: total
          enum:
          - total
          - direct
          title: Effect
          type: string
        adjust:
          anyOf:
          - items:
              type: string
            type: array
          - type: string
          - type: 'null'
          default: null
          description: A set to judge. Unless given, what the diagram marks `[adjusted]`.
          title: Adjust
        rivals:
          description: Other diagrams to hold against the same data.
          items:
            $ref: '#/components/schemas/Rival'
          maxItems: 8
          title: Rivals
          type: array
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
      required:
      - dag
      title: DagRequest
      type: object
    DiagnosticsRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        replicates:
          anyOf:
          - maximum: 100000
            minimum: 199
            type: integer
          - type: 'null'
          default: null
          description: How many datasets to simulate and refit. Unless given, 999, or 199 for large data.
          title: Replicates
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
      required:
      - data
      - model
      title: DiagnosticsRequest
      type: object
    DraftRequest:
      additionalProperties: false
      properties:
        answers:
          additionalProperties: true
          maxProperties: 100
          title: Answers
          type: object
      required:
      - answers
      title: DraftRequest
      type: object
    EnrolmentRequest:
      additionalProperties: false
      properties:
        students:
          items:
            $ref: '#/components/schemas/Entrant'
          maxItems: 2000
          minItems: 1
          title: Students
          type: array
        replace:
          default: false
          description: 'For students who are enrolled already: each gets a new link, and their earlier ones stop working.'
          title: Replace
          type: boolean
      required:
      - students
      title: EnrolmentRequest
      type: object
    Entrant:
      additionalProperties: false
      properties:
        name:
          description: Their name in the course, such as an email. No two may differ only in case.
          maxLength: 200
          minLength: 1
          title: Name
          type: string
        display_name:
          anyOf:
          - maxLength: 200
            minLength: 1
            type: string
          - type: 'null'
          default: null
          title: Display Name
      required:
      - name
      title: Entrant
      type: object
    Extension:
      additionalProperties: false
      description: More attempts or a later deadline for one student. Where the class's rule is more generous, that holds.
      properties:
        attempts:
          anyOf:
          - maximum: 1000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          title: Attempts
        due_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          description: Work that was late, but handed in by then, loses its penalty.
          title: Due At
      title: Extension
      type: object
    FitRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        penalty:
          anyOf:
          - $ref: '#/components/schemas/Penalty'
          - type: 'null'
          default: null
        matrices:
          anyOf:
          - type: boolean
          - type: 'null'
          default: null
          description: Whether to give `vcov` and `correlation`. Unless given, they come with up to 200 coefficients.
          title: Matrices
      required:
      - data
      - model
      title: FitRequest
      type: object
    InlineData:
      additionalProperties: false
      description: Data given in the request, as exactly one of `csv`, `columns`, `records` and `example`.
      properties:
        decimal:
          anyOf:
          - enum:
            - point
            - comma
            type: string
          - type: 'null'
          default: null
          title: Decimal
        dates:
          anyOf:
          - enum:
            - dmy
            - mdy
            type: string
          - type: 'null'
          default: null
          title: Dates
        earliest_year:
          anyOf:
          - maximum: 9900
            minimum: 1000
            type: integer
          - type: 'null'
          default: null
          description: A two-digit year lies in the hundred years that begin with this one.
          title: Earliest Year
        separator:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: One punctuation mark, or `comma`, `semicolon`, `tab`, `space` or `bar`.
          title: Separator
        skip:
          anyOf:
          - maximum: 2000000
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: The lines above the header.
          title: Skip
        missing:
          anyOf:
          - items:
              maxLength: 10000
              type: string
            maxItems: 50
            type: array
          - type: 'null'
          default: null
          description: What stands for a missing value, in place of `NA` and the other usual codes. An empty cell always does.
          title: Missing
        sheet:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Sheet
        csv:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Csv
        columns:
          anyOf:
          - additionalProperties:
              items:
                type:
                - boolean
                - number
                - string
                - 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          title: Columns
        records:
          anyOf:
          - items:
              additionalProperties:
                type:
                - boolean
                - number
                - string
                - 'null'
              type: object
            type: array
          - type: 'null'
          default: null
          title: Records
        example:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Example
        levels:
          anyOf:
          - additionalProperties:
              items:
                type:
                - boolean
                - number
                - string
                - 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          description: Makes each of these columns a factor, with its levels in this order. The first is the reference.
          title: Levels
      title: InlineData
      type: object
    JoinRequest:
      additionalProperties: false
      properties:
        key:
          description: An instructor's key to the course that the LMS's course is to use.
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00]*$
          title: Key
          type: string
      required:
      - key
      title: JoinRequest
      type: object
    KeyRequest:
      additionalProperties: false
      properties:
        name:
          description: Whose key it is. It must be new to the course's members of that role, in any letter case.
          maxLength: 200
          minLength: 1
          title: Name
          type: string
        role:
          default: student
          enum:
          - instructor
          - grader
          - student
          title: Role
          type: string
        replace:
          default: false
          description: 'For a name in use: the new key opens that member''s records, and their earlier keys are revoked.'
          title: Replace
          type: boolean
        expires_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Expires At
        limits:
          $ref: '#/components/schemas/Allowance'
          default:
            requests_per_minute: null
            jobs: null
            storage_mb: null
      required:
      - name
      title: KeyRequest
      type: object
    LinkRequest:
      additionalProperties: false
      properties:
        assignment:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00]*$
          title: Assignment
          type: string
      required:
      - assignment
      title: LinkRequest
      type: object
    LooRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        r_eff:
          anyOf:
          - type: number
          - items:
              type: number
            type: array
          default: 1.0
          description: 'The draws'' relative efficiency: one number, or one for each observation.'
          title: R Eff
      required:
      - data
      title: LooRequest
      type: object
    MeansRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        of:
          anyOf:
          - items:
              type: string
            type: array
          - type: string
          default: []
          description: The column, or columns, whose levels get a mean each.
          title: Of
        by:
          anyOf:
          - items:
              type: string
            type: array
          - type: string
          default: []
          description: Columns within whose levels the means are given and compared.
          title: By
        at:
          additionalProperties:
            anyOf:
            - items:
                anyOf:
                - type: boolean
                - type: number
                - type: string
              type: array
            - type: boolean
            - type: number
            - type: string
          default: {}
          description: The values or levels to use, by column. Unless given, every level, or a number's mean.
          examples:
          - dbh:
            - 5
            - 10
          maxProperties: 2000
          propertyNames:
            maxLength: 10000
            minLength: 1
          title: At
          type: object
        parameter:
          anyOf:
          - maxLength: 10000
            minLength: 1
            type: string
          - type: 'null'
          default: null
          description: A parameter, a named quantity or a category, to take in place of the response's mean.
          title: Parameter
        slope:
          anyOf:
          - maxLength: 10000
            minLength: 1
            type: string
          - type: 'null'
          default: null
          description: A numeric column. Slopes along it, on the link's scale, then take the place of the means.
          title: Slope
        contrasts:
          anyOf:
          - enum:
            - pairwise
            - control
            - none
            type: string
          - type: 'null'
          default: null
          description: Unless given, `control` if one is named, and otherwise `pairwise`.
          title: Contrasts
        control:
          anyOf:
          - type: boolean
          - type: number
          - type: string
          - type: 'null'
          default: null
          description: The level that each other is compared with. Unless given, the first.
          title: Control
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
      required:
      - data
      - model
      title: MeansRequest
      type: object
    Model:
      additionalProperties: false
      description: A likelihood written out, or a GLM formula with its family.
      properties:
        name:
          anyOf:
          - maxLength: 10000
            minLength: 1
            type: string
          - type: 'null'
          default: null
          description: Unless given, the formula; or where several models have one formula, whatever sets this one apart.
          title: Name
        formula:
          description: 'One statement or several, on lines of their own: `y ~ dpois(a * x^b)`, `log(a) ~ group`, `0 < b <
            5`.'
          title: Formula
          type: string
        family:
          anyOf:
          - enum:
            - gaussian
            - poisson
            - binomial
            - negbin
            - gamma
            - lognormal
            - exponential
            - weibull
            - beta
            - student
            - betabinomial
            - geometric
            - zipoisson
            - zinegbin
            - zibinomial
            - nbinom1
            - tweedie
            - inverse_gaussian
            - ordinal
            - multinomial
            - truncated_poisson
            - truncated_negbin
            - hurdle_poisson
            - hurdle_negbin
            - hurdle_gamma
            - hurdle_lognormal
            - quasipoisson
            - quasibinomial
            type: string
          - type: 'null'
          default: null
          description: For a GLM formula; `gaussian` unless given.
          title: Family
        link:
          anyOf:
          - enum:
            - identity
            - log
            - logit
            - probit
            - cloglog
            - cauchit
            - inverse
            - sqrt
            - 1/mu^2
            type: string
          - type: 'null'
          default: null
          title: Link
        parameters:
          additionalProperties:
            $ref: '#/components/schemas/Parameter'
          maxProperties: 2000
          title: Parameters
          type: object
        priors:
          additionalProperties:
            type: string
          description: 'For the Bayesian routes, by parameter or coefficient: `{"b": "normal(0, 5)"}`. Other routes warn of
            them.'
          maxProperties: 2000
          title: Priors
          type: object
        frequencies:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column that says how many times each row was seen.
          title: Frequencies
        precisions:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: 'The weights of R''s `lm`: a column, or an expression such as `1 / se^2`, that divides each row''s
            variance.'
          title: Precisions
        weights:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: The same as `frequencies`. It is refused on a GLM with a dispersion, where R means precisions.
          title: Weights
        right_censored:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition that holds where the true value is at least the one recorded.
          title: Right Censored
        left_censored:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition that holds where the true value is at most the one recorded.
          title: Left Censored
        reml:
          anyOf:
          - type: boolean
          - type: 'null'
          default: null
          description: Restricted maximum likelihood, for a linear normal model. Unless given, only terms and means use it.
          title: Reml
      required:
      - formula
      title: Model
      type: object
    ModelProbabilitiesRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        prior_inclusion:
          default: 0.5
          description: Each term's chance of being in the model, beforehand.
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          title: Prior Inclusion
          type: number
        keep:
          default: []
          description: Terms that stay in every subset.
          items:
            type: string
          maxItems: 2000
          title: Keep
          type: array
        method:
          default: auto
          enum:
          - auto
          - enumerate
          - sample
          title: Method
          type: string
        steps:
          default: 1500
          description: For each of the sampler's 16 chains.
          maximum: 100000
          minimum: 100
          title: Steps
          type: integer
        top:
          default: 25
          description: How many rows of the table to give.
          maximum: 10000
          minimum: 1
          title: Top
          type: integer
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
      required:
      - data
      - model
      title: ModelProbabilitiesRequest
      type: object
    ModelsPreviewRequest:
      additionalProperties: false
      properties:
        models:
          items:
            anyOf:
            - $ref: '#/components/schemas/Model'
            - type: string
          maxItems: 64
          minItems: 1
          title: Models
          type: array
        columns:
          anyOf:
          - items:
              type: string
            maxItems: 2000
            type: array
          - type: 'null'
          default: null
          description: The data's. Without them, only the form of each model is checked.
          title: Columns
      required:
      - models
      title: ModelsPreviewRequest
      type: object
    Parameter:
      additionalProperties: false
      description: What is known of one parameter, or of one coefficient. Values are on its own scale, not the link's.
      properties:
        formula:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A linear submodel, such as `~ wave`.
          title: Formula
        link:
          anyOf:
          - enum:
            - identity
            - log
            - logit
            - probit
            - cloglog
            - cauchit
            - inverse
            - sqrt
            - 1/mu^2
            type: string
          - type: 'null'
          default: null
          description: Unless given, identity; for a GLM family's own parameter, logit for `zprob` and log for the rest.
          title: Link
        start:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Start
        lower:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Upper
        fixed:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Fixed
      title: Parameter
      type: object
    Penalty:
      additionalProperties: false
      description: Minimises NLL + price × Σ [α |β| + (1 − α) β²], or NLL with that sum at most α t + (1 − α) t² for a budget
        t.
      properties:
        price:
          anyOf:
          - maximum: 1.0e+100
            minimum: 0
            type: number
          - type: 'null'
          default: null
          description: What each unit of the coefficients' size costs in log-likelihood.
          title: Price
        budget:
          anyOf:
          - maximum: 1.0e+100
            minimum: 0
            type: number
          - type: 'null'
          default: null
          description: In place of a price, the most that their size may be.
          title: Budget
        alpha:
          default: 1.0
          description: 1 is the lasso and 0 is ridge.
          maximum: 1
          minimum: 0
          title: Alpha
          type: number
        'on':
          anyOf:
          - items:
              type: string
            maxItems: 2000
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: 'Coefficients or parameters. Unless given, `slopes`: all in a GLM formula or a submodel but the intercepts.'
          title: 'On'
      title: Penalty
      type: object
    Personal:
      additionalProperties: false
      description: How each student's own version of `data` is drawn.
      properties:
        method:
          enum:
          - resample
          - simulate
          title: Method
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
          - type: 'null'
          default: null
          description: 'To simulate: this is fitted to `data`, and its response is drawn anew.'
        strata:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          description: 'To resample: a column whose groups keep their sizes.'
          title: Strata
      required:
      - method
      title: Personal
      type: object
    PosteriorRequest:
      additionalProperties: false
      properties:
        data:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          description: Stan programs that bring their own data need none.
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        draws:
          default: 1000
          description: From each of four chains.
          maximum: 20000
          minimum: 100
          title: Draws
          type: integer
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
        model:
          oneOf:
          - anyOf:
            - $ref: '#/components/schemas/Model'
            - type: string
          - $ref: '#/components/schemas/StanProgram'
          title: Model
      required:
      - model
      title: PosteriorRequest
      type: object
    PredictionRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
          - type: 'null'
          default: null
        models:
          anyOf:
          - items:
              anyOf:
              - $ref: '#/components/schemas/Model'
              - type: string
            maxItems: 64
            minItems: 1
            type: array
          - type: 'null'
          default: null
          title: Models
        at:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          description: The new rows. A column that they lack is held at a typical value. Unless given, a grid over the fitted
            data.
          title: At
        of:
          anyOf:
          - maxLength: 10000
            minLength: 1
            type: string
          - type: 'null'
          default: null
          description: A parameter or a named quantity, to predict in place of the response.
          title: Of
        along:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: The column that the grid runs along. Unless given, the first numeric predictor.
          title: Along
        steps:
          default: 50
          description: Values along the grid.
          maximum: 833
          minimum: 2
          title: Steps
          type: integer
        group:
          default: average
          description: 'For a row that names no fitted group: the mean over groups, or that of a group whose effects are 0.'
          enum:
          - average
          - typical
          title: Group
          type: string
        above:
          description: 'Values of the response. Each row gains the probability of exceeding each: for times, its survival
            curve.'
          items:
            type: number
          maxItems: 200
          title: Above
          type: array
        criterion:
          default: aic
          description: For the weights of several models. A quasi one also widens errors and intervals by √c-hat.
          enum:
          - aic
          - aicc
          - bic
          - qaic
          - qaicc
          title: Criterion
          type: string
        c_hat:
          anyOf:
          - maximum: 1000000000000.0
            minimum: 1
            type: number
          - type: 'null'
          default: null
          description: The dispersion for QAIC, in place of the estimate.
          title: C Hat
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
      required:
      - data
      title: PredictionRequest
      type: object
    ProfileRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        parameters:
          anyOf:
          - items:
              type: string
            maxItems: 2000
            type: array
          - type: 'null'
          default: null
          description: Coefficients, or parameters with all their coefficients. Unless given, all.
          title: Parameters
        derived:
          additionalProperties:
            type: string
          default: {}
          description: Functions of the coefficients, each with a name.
          examples:
          - max_kill: 1 / h
          maxProperties: 50
          propertyNames:
            maxLength: 10000
            minLength: 1
          title: Derived
          type: object
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        ranges:
          additionalProperties:
            maxItems: 2
            minItems: 2
            prefixItems:
            - type: number
            - type: number
            type: array
          default: {}
          description: By name, the two values between which a curve is followed and plotted.
          examples:
          - a:
            - 0.3
            - 0.8
          maxProperties: 200
          propertyNames:
            maxLength: 10000
            minLength: 1
          title: Ranges
          type: object
      required:
      - data
      - model
      title: ProfileRequest
      type: object
    Question:
      additionalProperties: false
      properties:
        name:
          maxLength: 200
          minLength: 1
          title: Name
          type: string
        prompt:
          default: ''
          maxLength: 10000
          title: Prompt
          type: string
        points:
          default: 1
          maximum: 10000
          minimum: 0
          title: Points
          type: number
        analysis:
          maxLength: 40
          title: Analysis
          type: string
        request:
          additionalProperties: true
          description: The body of a POST to that analysis. Its `data` is the assignment's, unless given.
          title: Request
          type: object
        answer:
          description: A path into the result, such as `coefficients[a].estimate`; or `model`.
          maxLength: 1000
          title: Answer
          type: string
        kind:
          anyOf:
          - enum:
            - number
            - interval
            - name
            - terms
            - table
            - model
            type: string
          - type: 'null'
          default: null
          description: Unless given, it follows from what the path leads to.
          title: Kind
        columns:
          anyOf:
          - items:
              maxLength: 200
              minLength: 1
              type: string
            maxItems: 20
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: Those of a table that students fill in.
          title: Columns
        rows:
          anyOf:
          - items:
              maxLength: 200
              minLength: 1
              type: string
            maxItems: 500
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: Those of a table that are marked. Unless given, all but a model's sigma, theta and the like.
          title: Rows
        choices:
          anyOf:
          - items:
              maxLength: 200
              minLength: 1
              type: string
            maxItems: 200
            minItems: 2
            type: array
          - type: 'null'
          default: null
          description: Names that students are shown to choose from.
          title: Choices
        tolerance:
          $ref: '#/components/schemas/Tolerance'
          default:
            absolute: null
            relative: null
            digits: null
        partial_credit:
          default: true
          description: Whether one limit of an interval, or part of a table or of a set of terms, earns its share.
          title: Partial Credit
          type: boolean
        slip_credit:
          default: 0
          description: The share that a number earns if a named slip explains it.
          maximum: 1
          minimum: 0
          title: Slip Credit
          type: number
      required:
      - name
      - analysis
      - request
      - answer
      title: Question
      type: object
    RegionRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        parameters:
          anyOf:
          - maxItems: 2
            minItems: 2
            prefixItems:
            - type: string
            - type: string
            type: array
          - type: 'null'
          default: null
          description: Two coefficients. It can be left out if the model has just two, or if only `points` are wanted.
          title: Parameters
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        grid:
          anyOf:
          - maximum: 101
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Values along each side of the grid; 0 for no grid. Unless given, 41, or fewer for large data.
          title: Grid
        ranges:
          additionalProperties:
            maxItems: 2
            minItems: 2
            prefixItems:
            - type: number
            - type: number
            type: array
          default: {}
          description: For either coefficient, the ends of the grid and of its plot.
          examples:
          - a:
            - 0.3
            - 0.8
          maxProperties: 200
          propertyNames:
            maxLength: 10000
            minLength: 1
          title: Ranges
          type: object
        points:
          default: []
          description: Values of coefficients at which to give the likelihood. Those that a point leaves out are profiled.
          items:
            additionalProperties:
              type: number
            minProperties: 1
            type: object
          maxItems: 10000
          title: Points
          type: array
      required:
      - data
      - model
      title: RegionRequest
      type: object
    RegularizationRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        folds:
          default: 10
          description: How many to draw; a fold for each row; the column that holds those; or `loo`, to leave out one at a
            time.
          oneOf:
          - maximum: 5000
            minimum: 2
            type: integer
          - type: string
          - items:
              anyOf:
              - type: integer
              - type: string
            type: array
          title: Folds
        stratify:
          anyOf:
          - type: boolean
          - type: string
          - type: 'null'
          default: null
          description: Spreads each class of this column, or of the response if true, evenly. A binary response is, unless
            false.
          title: Stratify
        groups:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column whose rows stay together in one fold.
          title: Groups
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
        alpha:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - items:
              maximum: 1
              minimum: 0
              type: number
            type: array
          default:
          - 1.0
          description: 1 is the lasso and 0 is ridge. Several are compared on the same folds.
          maxItems: 21
          minItems: 1
          title: Alpha
        lambdas:
          anyOf:
          - anyOf:
            - maximum: 1.0e+100
              minimum: 0
              type: number
            - items:
                maximum: 1.0e+100
                minimum: 0
                type: number
              type: array
            maxItems: 1000
            minItems: 1
          - type: 'null'
          default: null
          description: Unless given, glmnet's sequence.
          title: Lambdas
        unpenalised:
          default: []
          description: Terms that are not shrunk.
          items:
            type: string
          maxItems: 2000
          title: Unpenalised
          type: array
        standardise:
          default: true
          description: Whether each column is penalised as if its SD were 1. The estimates are on its own scale either way.
          title: Standardise
          type: boolean
        causal:
          anyOf:
          - $ref: '#/components/schemas/Causal'
          - type: 'null'
          default: null
      required:
      - data
      - model
      title: RegularizationRequest
      type: object
    Rival:
      additionalProperties: false
      properties:
        name:
          maxLength: 200
          minLength: 1
          title: Name
          type: string
        dag:
          maxLength: 100000
          title: Dag
          type: string
      required:
      - name
      - dag
      title: Rival
      type: object
    SimulationRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        truth:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
          description: Its `fixed` parameters are as given. Any others are estimated from the response in `data`.
        models:
          default: []
          description: Candidates to refit each time.
          items:
            anyOf:
            - $ref: '#/components/schemas/Model'
            - type: string
          maxItems: 64
          title: Models
          type: array
        select:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
          - type: 'null'
          default: null
          description: A GLM whose terms AIC, AICc, BIC and the lasso choose among each time.
        at:
          anyOf:
          - description: A dataset's id, or the data itself.
            oneOf:
            - maxLength: 100
              type: string
            - $ref: '#/components/schemas/InlineData'
          - type: 'null'
          default: null
          description: Where to judge predictions. Unless given, a grid over the predictors.
          title: At
        n:
          anyOf:
          - maximum: 2000000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: The size of each study, made by cycling through the rows of `data`, or from a random few of them.
          title: N
        extend:
          default: []
          description: Grouping columns that get new groups each time that `n` cycles through the rows. Others keep theirs.
          items:
            type: string
          maxItems: 50
          title: Extend
          type: array
        replicates:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: Unless given, 1,000, or 200 with `select`.
          title: Replicates
        test_level:
          default: 0.05
          description: A test rejects when its p-value is below this.
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          title: Test Level
          type: number
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        save:
          default: 0
          description: How many of the simulated datasets to store.
          maximum: 100
          minimum: 0
          title: Save
          type: integer
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
      required:
      - data
      - truth
      title: SimulationRequest
      type: object
    StanProgram:
      additionalProperties: false
      description: A program of the caller's own, with `log_lik` among its generated quantities.
      properties:
        name:
          default: stan
          maxLength: 10000
          minLength: 1
          title: Name
          type: string
        stan:
          maxLength: 100000
          title: Stan
          type: string
        stan_data:
          additionalProperties: true
          default: {}
          description: Its data. A variable that is not given here is the dataset's column of that name, and `N` is its rows.
          title: Stan Data
          type: object
      required:
      - stan
      title: StanProgram
      type: object
    SubmissionRequest:
      additionalProperties: false
      properties:
        answers:
          additionalProperties: true
          maxProperties: 100
          title: Answers
          type: object
        student:
          anyOf:
          - maxLength: 200
            minLength: 1
            type: string
          - type: 'null'
          default: null
          description: For whom an instructor or a grader submits. Without it theirs is a trial, which no gradebook shows.
          title: Student
      required:
      - answers
      title: SubmissionRequest
      type: object
    SubsetsRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        criterion:
          default: aic
          enum:
          - aic
          - aicc
          - bic
          - qaic
          - qaicc
          title: Criterion
          type: string
        c_hat:
          anyOf:
          - maximum: 1000000000000.0
            minimum: 1
            type: number
          - type: 'null'
          default: null
          description: The dispersion for QAIC, in place of the whole model's.
          title: C Hat
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        keep:
          default: []
          description: Terms that stay in every subset.
          items:
            type: string
          maxItems: 2000
          title: Keep
          type: array
        max_terms:
          anyOf:
          - maximum: 2000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: The most terms that a subset may have.
          title: Max Terms
        top:
          default: 25
          description: How many rows of the table to give.
          maximum: 10000
          minimum: 1
          title: Top
          type: integer
        causal:
          anyOf:
          - $ref: '#/components/schemas/Causal'
          - type: 'null'
          default: null
      required:
      - data
      - model
      title: SubsetsRequest
      type: object
    TermsRequest:
      additionalProperties: false
      properties:
        data:
          description: A dataset's id, or the data itself.
          oneOf:
          - maxLength: 100
            type: string
          - $ref: '#/components/schemas/InlineData'
          title: Data
        subset:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A condition on rows, such as `dbh > 5`.
          title: Subset
        integration:
          default: auto
          description: For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's.
          enum:
          - auto
          - laplace
          title: Integration
          type: string
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        test_method:
          default: auto
          description: '`auto` uses F, the chi-square or a boundary mixture where one applies, and otherwise the bootstrap.'
          enum:
          - auto
          - bootstrap
          title: Test Method
          type: string
        replicates:
          default: 999
          description: How many datasets to simulate.
          maximum: 100000
          minimum: 19
          title: Replicates
          type: integer
        seed:
          anyOf:
          - exclusiveMaximum: 2147483648
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Repeats a random result. Drawn afresh unless given.
          title: Seed
        inference:
          default: auto
          description: '`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square.'
          enum:
          - auto
          - asymptotic
          title: Inference
          type: string
        causal:
          anyOf:
          - $ref: '#/components/schemas/Causal'
          - type: 'null'
          default: null
          description: Says which terms a causal diagram allows to be read as effects. It needs no exposure.
      required:
      - data
      - model
      title: TermsRequest
      type: object
    Tolerance:
      additionalProperties: false
      description: '`absolute` and `relative` add up, and replace the default margin.'
      properties:
        absolute:
          anyOf:
          - maximum: 1.0e+100
            minimum: 0
            type: number
          - type: 'null'
          default: null
          title: Absolute
        relative:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - type: 'null'
          default: null
          title: Relative
        digits:
          anyOf:
          - maximum: 15
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: 'The fewest significant digits that an answer may be rounded to: 3, unless a margin is given.'
          title: Digits
      title: Tolerance
      type: object
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: A course's key, or a session. A server on loopback with no keys needs neither.
