# From the repository's root: docker build -f deploy/Dockerfile -t pyramid-race .
FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/pyramid-race \
    && /opt/pyramid-race/bin/pip install --no-cache-dir '.[cluster]' \
    && /opt/pyramid-race/bin/pip uninstall --yes pip setuptools

FROM python:3.11-slim
COPY --from=build /opt/pyramid-race /opt/pyramid-race
RUN useradd --uid 10001 --no-create-home --home-dir /data racer \
    && install -d -m 700 -o racer -g racer /data
ENV PATH=/opt/pyramid-race/bin:$PATH \
    PYRAMID_RACE_HOME=/data \
    PYRAMID_RACE_HOST=0.0.0.0 \
    PYRAMID_RACE_PORT=8765
USER 10001
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=5s --timeout=4s --start-period=30s CMD ["python", "-c", "import http.client, os, sys; server = http.client.HTTPConnection('127.0.0.1', int(os.environ['PYRAMID_RACE_PORT']), timeout=3); server.request('GET', '/healthz'); sys.exit(server.getresponse().status != 200)"]
ENTRYPOINT ["pyramid-race"]
CMD ["serve"]
