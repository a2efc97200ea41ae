FROM python:3.11-slim

COPY . /source
WORKDIR /source
RUN pip install --no-cache-dir -c constraints.txt .

RUN useradd --create-home --uid 1000 regplane && install -d -o regplane /data
USER regplane
WORKDIR /home/regplane
ENV REGPLANE_DATA_DIR=/data PORT=8050 WEB_CONCURRENCY=2
VOLUME /data
EXPOSE 8050

HEALTHCHECK CMD python -c "import os, urllib.request as u; u.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz', timeout=5)"
# Threads start only when needed. A silent connection, or a request that waits its turn, holds one.
# With PORT set, gunicorn listens on that port of every interface.
CMD ["gunicorn", "--threads", "1000", "--worker-connections", "4000", "--limit-request-line", "8190", "--no-control-socket", "regplane.wsgi:server"]
