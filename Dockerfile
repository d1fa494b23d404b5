FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock README.md LICENSE ./
COPY src src
RUN UV_PROJECT_ENVIRONMENT=/opt/proofbar uv sync --frozen --no-dev --no-editable --extra postgres

FROM python:3.12-slim
RUN useradd --create-home proofbar && install -d -o proofbar /data
COPY --from=build /opt/proofbar /opt/proofbar
ENV PATH=/opt/proofbar/bin:$PATH PROOF_HOME=/data PROOF_HOST=0.0.0.0
USER proofbar
VOLUME /data
EXPOSE 8791
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8791/healthz')"]
CMD ["proofbar", "serve"]
