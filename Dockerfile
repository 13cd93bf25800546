FROM python:3.11-slim-bookworm AS build
# gssapi has no Linux wheels.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev libkrb5-dev \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY monitor monitor
COPY docs docs
COPY alerts alerts
COPY dashboards dashboards
RUN python -m venv /opt/monitor \
    && /opt/monitor/bin/pip install --no-cache-dir -c constraints.txt '.[kerberos]'

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgssapi-krb5-2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home monitor \
    && install -d -o 10001 -g 10001 /var/cache/monitor
COPY --from=build /opt/monitor /opt/monitor
ENV PATH=/opt/monitor/bin:$PATH
# The daemon's history and cache.
ENV XDG_STATE_HOME=/var/cache/monitor
VOLUME /var/cache/monitor
USER 10001:10001
EXPOSE 10880
HEALTHCHECK --start-period=30s --timeout=10s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1:10880', timeout=5); c.request('GET', '/-/healthy'); assert c.getresponse().status == 200"]
ENTRYPOINT ["monitor"]
CMD ["run", "--listen", "0.0.0.0:10880"]
