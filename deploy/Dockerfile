# From the project's folder: docker build -f deploy/Dockerfile -t mteval .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY mteval mteval
RUN python -m venv /opt/mteval \
    && /opt/mteval/bin/pip install --no-cache-dir --constraint constraints.txt ".[deploy,ja,ko]"

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home mteval && install -d -o mteval /data
COPY --from=build /opt/mteval /opt/mteval
COPY app.py deploy/gunicorn.conf.py /app/
ENV PATH=/opt/mteval/bin:$PATH MTEVAL_DB=/data/mteval.db
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=8)"]
CMD ["gunicorn", "--config", "/app/gunicorn.conf.py", "--pythonpath", "/app", "--bind", "0.0.0.0:8000", "app:app"]
