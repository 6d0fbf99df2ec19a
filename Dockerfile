FROM python:3.11-slim

# The cache holds CmdStan, its compiler and the built programs. The home holds nothing that must last.
ENV WILKS_HOME=/var/lib/wilks \
    WILKS_CACHE=/var/cache/wilks \
    NUMBA_CACHE_DIR=/var/cache/wilks/kernels \
    WILKS_LOG_FORMAT=json

RUN useradd --uid 10001 --create-home wilks \
    && install -d -o wilks -g wilks "$WILKS_HOME" "$WILKS_CACHE"

COPY . /tmp/wilks
# uv keeps to the tested versions in pyproject.toml.
RUN pip install --no-cache-dir uv \
    && uv --directory /tmp/wilks pip install --system --no-cache --compile-bytecode . \
    && rm -r /tmp/wilks

USER 10001
WORKDIR /var/lib/wilks
RUN python -m wilks_worker.stan_setup \
    && python -c "from wilks_worker.warm_up import warm_up; warm_up()" \
    && rm -rf "$WILKS_CACHE/downloads"

EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["wilks", "gateway", "--host", "0.0.0.0"]
