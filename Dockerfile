FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock README.md LICENSE ./
COPY src src
RUN UV_PROJECT_ENVIRONMENT=/opt/proofbar uv sync --frozen --no-dev --no-editable --extra postgres

# Mount a volume at /data. Railway refuses a Dockerfile that declares one.
FROM python:3.12-slim
COPY --from=build /opt/proofbar /opt/proofbar
COPY deploy/proofbar /usr/local/bin/proofbar
RUN chmod 755 /usr/local/bin/proofbar && useradd --create-home --uid 1000 proofbar && install -d -o proofbar /data
ENV PROOF_HOME=/data PROOF_HOST=0.0.0.0 PROOF_IN_CONTAINER=true
EXPOSE 8791
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(open(os.environ['PROOF_HOME'] + '/server.url').read().strip() + '/healthz')"]
CMD ["proofbar", "serve"]
