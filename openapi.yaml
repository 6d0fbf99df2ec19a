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
  /v1/jobs:
    get:
      tags:
      - Jobs
      summary: List Jobs
      description: Newest first.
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
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
  /v1/datasets:
    post:
      tags:
      - Data
      summary: Upload Dataset
      description: Reads CSV, TSV, a whitespace table, xlsx or JSON. Answers 200 if the same table is already stored.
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
                $ref: '#/components/schemas/Dataset'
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
                $ref: '#/components/schemas/Dataset'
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
    get:
      tags:
      - Data
      summary: List Datasets
      description: Newest first.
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
                  $ref: '#/components/schemas/Dataset'
                title: Response List Datasets
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
                $ref: '#/components/schemas/Dataset'
        4XX:
          description: The request was refused.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
          description: No worker can take a job yet.
components:
  schemas:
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
          description: The plain quantiles of the replicates. `lower` and `upper` correct them for bias and skew.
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
        name:
          type: string
          title: Name
        level:
          type: number
          title: Level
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
      - name
      - level
      - replicates
      - failed
      - seed
      - intervals
      title: BootstrapResult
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
    Coefficient:
      properties:
        name:
          type: string
          title: Name
        status:
          type: string
          enum:
          - estimated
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
          description: From the observed information at the estimate.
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
        r_glm_se:
          anyOf:
          - type: number
          - type: 'null'
          title: R Glm Se
          description: For a GLM, the standard error that R's `lm`, `glm` or `glm.nb` prints.
      type: object
      required:
      - name
      - status
      - estimate
      - se
      - wald_lower
      - wald_upper
      - r_glm_se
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
          description: Whether it has a rank and a weight. A warning says why not.
        converged:
          type: boolean
          title: Converged
        status:
          type: string
          enum:
          - optimum
          - limit
          - perfect_fit
          - not_converged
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
        coefficients:
          items:
            $ref: '#/components/schemas/Coefficient'
          type: array
          title: Coefficients
      type: object
      required:
      - name
      - eligible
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
      - coefficients
      title: ComparedModel
    ComparisonResult:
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
        criterion:
          type: string
          enum:
          - aic
          - aicc
          - bic
          - qaic
          - qaicc
          title: Criterion
        n:
          type: integer
          title: N
        c_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: C Hat
          description: Pearson's dispersion of the largest model, unless the request gave one.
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
      type: object
      required:
      - warnings
      - best
      - criterion
      - n
      - c_hat
      - table
      - tests
      - seed
      title: ComparisonResult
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
    Dataset:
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
      type: object
      required:
      - id
      - name
      - created_at
      - rows
      - columns
      - warnings
      title: Dataset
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
    FitResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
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
          description: Rows and columns follow `coefficients`.
        correlation:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Correlation
        c_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: C Hat
          description: Pearson's dispersion, for counts.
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
        r_lm_sigma:
          anyOf:
          - type: number
          - type: 'null'
          title: R Lm Sigma
          description: For a Gaussian GLM, the residual standard error with divisor n − p.
        r_glm_aic:
          anyOf:
          - type: number
          - type: 'null'
          title: R Glm Aic
          description: For a gamma GLM, the AIC that R's `glm` prints, with the shape not at its maximum.
      type: object
      required:
      - warnings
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
      - coefficients
      - vcov
      - correlation
      - c_hat
      - reference_levels
      - success_level
      - other_optima
      - r_lm_sigma
      - r_glm_aic
      title: FitResult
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
    Notice:
      properties:
        code:
          type: string
          enum:
          - aliased_columns
          - criterion_undefined
          - default_argument
          - doubtful_column
          - estimate_on_bound
          - excess_zeros
          - extrapolation
          - fit_restarted
          - idle_power
          - infinite_estimate
          - interval_has_gaps
          - layout
          - level_dropped
          - multiple_optima
          - not_converged
          - not_identifiable
          - not_smooth
          - open_interval
          - overdispersion
          - perfect_fit
          - poor_fit
          - profile_failed
          - refits_failed
          - response_transformed
          - rows_dropped
          - test_unavailable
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
          type: number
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
      type: object
      required:
      - text
      - start
      - end
      title: Position
      description: 'A token in a formula: characters `start` up to, not including, `end`, counted from 0.'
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
      title: Prediction
    PredictionResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        response:
          type: string
          title: Response
        level:
          type: number
          title: Level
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
      - response
      - level
      - along
      - predictions
      - models
      title: PredictionResult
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
          - ambiguous_data
          - cyclic_graph
          - degenerate_fold
          - doubtful_column
          - foreign_request
          - incomparable_models
          - internal_error
          - invalid_model
          - invalid_request
          - invalid_values
          - likely_typo
          - limit_exceeded
          - method_not_allowed
          - no_estimates
          - no_rows
          - no_valid_start
          - not_found
          - not_nested
          - not_ready
          - response_outside_support
          - syntax_error
          - time_limit
          - too_large
          - unknown_column
          - unknown_distribution
          - unknown_function
          - unknown_level
          - unknown_parameter
          - unreadable_data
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
      title: ProfileInterval
    ProfileResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        name:
          type: string
          title: Name
        level:
          type: number
          title: Level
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
      - name
      - level
      - loglik
      - cutoff
      - cutoff_delta
      - restarted
      - intervals
      - curves
      title: ProfileResult
    RegionResult:
      properties:
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        name:
          type: string
          title: Name
        level:
          type: number
          title: Level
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
      - name
      - level
      - loglik
      - cutoff
      - cutoff_delta
      - restarted
      - extent
      - closed
      - outline
      - ellipse
      - grid
      - points
      title: RegionResult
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
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        parameters:
          anyOf:
          - items:
              type: string
            maxItems: 1000
            type: array
          - type: 'null'
          default: null
          description: Coefficients, or parameters with all their coefficients. Unless given, all.
          title: Parameters
        derived:
          additionalProperties:
            type: string
          description: 'Functions of the coefficients, by name: `{"max_kill": "1 / h"}`.'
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
          description: '`auto` uses the chi-square or its boundary mixture where one applies, and otherwise the bootstrap.'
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
      required:
      - data
      - models
      title: ComparisonRequest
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
      required:
      - data
      - model
      title: FitRequest
      type: object
    InlineData:
      additionalProperties: false
      description: Data given in the request. Exactly one field is set.
      properties:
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
      title: InlineData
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
          description: The formula, unless given.
          title: Name
        formula:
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
            type: string
          - type: 'null'
          default: null
          title: Link
        parameters:
          additionalProperties:
            $ref: '#/components/schemas/Parameter'
          maxProperties: 1000
          title: Parameters
          type: object
        weights:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column that says how many times each row was seen.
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
      required:
      - formula
      title: Model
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
            type: string
          - type: 'null'
          default: null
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
          description: The new rows. Unless given, a grid over the fitted data.
          title: At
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
        criterion:
          default: aic
          description: For the weights of several models.
          enum:
          - aic
          - aicc
          - bic
          title: Criterion
          type: string
        level:
          default: 0.95
          description: The confidence level of intervals.
          maximum: 0.999999
          minimum: 0.01
          title: Level
          type: number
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
        model:
          anyOf:
          - $ref: '#/components/schemas/Model'
          - type: string
        parameters:
          anyOf:
          - items:
              type: string
            maxItems: 1000
            type: array
          - type: 'null'
          default: null
          description: Coefficients, or parameters with all their coefficients. Unless given, all.
          title: Parameters
        derived:
          additionalProperties:
            type: string
          description: 'Functions of the coefficients, by name: `{"max_kill": "1 / h"}`.'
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
      required:
      - data
      - model
      title: ProfileRequest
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
        grid:
          anyOf:
          - maximum: 101
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Values along each side of the grid; 0 for no grid. Unless given, 41, or fewer for large data.
          title: Grid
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
